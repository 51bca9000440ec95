package io.podledger.model.rules;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.rules.RunStatus.Stage;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pods that define an application: one with no owner, and the driver of a plain spark-submit. */
final class PodRules {
    private static final String DRIVER_CONTAINER = "spark-kubernetes-driver";

    private PodRules() {}

    static Optional<Definition> definition(Meta meta, PodFacts pod) {
        AppRef application = Attribution.of(meta, pod.spec());
        boolean driver = application.groupKind().equals(GroupKind.SPARK_SUBMIT)
                && meta.label("spark-role").equals(Optional.of("driver"));
        boolean ownerless = application.equals(AppRef.of(GroupKind.POD, meta.name()));
        if (!driver && !ownerless) {
            return Optional.empty();
        }
        // A sidecar can keep the pod Running long after the driver has exited.
        PodFacts.Exit deciding = driver ? pod.exits().get(driverContainer(pod.spec())) : null;
        Collection<PodFacts.Exit> exits = deciding == null ? new TreeMap<>(pod.exits()).values() : List.of(deciding);
        Instant finishedAt = exits.stream()
                .map(PodFacts.Exit::finishedAt)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
        String state = deciding == null ? pod.phase() : deciding.code() == 0 ? "Succeeded" : "Failed";
        Stage stage = switch (state) {
            case "Succeeded" -> Stage.SUCCEEDED;
            case "Failed" -> Stage.FAILED;
            default -> Stage.STARTED;
        };
        if (stage.isFinal() && wasStoppedByDeletion(meta, stage, finishedAt)) {
            stage = Stage.DELETED;
        }
        var details = new RunStatus.Details(
                pod.startTime(),
                finishedAt,
                null,
                Ids.ofPod(meta, pod.spec()),
                stage == Stage.FAILED ? error(pod, exits) : null);
        return Optional.of(Definition.of(application, null, state, new RunStatus(stage, null, details)));
    }

    private static String driverContainer(PodSpec spec) {
        boolean named = spec.containers().stream()
                .anyMatch(container -> container.name().equals(DRIVER_CONTAINER));
        return named || spec.containers().isEmpty()
                ? DRIVER_CONTAINER
                : spec.containers().get(0).name();
    }

    // The kubelet gives a pod that it kills a final phase too, just before the object goes.
    private static boolean wasStoppedByDeletion(Meta meta, Stage stage, @Nullable Instant finishedAt) {
        Instant asked = PodCharge.deletionAskedAt(meta);
        return asked != null && (finishedAt == null ? stage == Stage.FAILED : !finishedAt.isBefore(asked));
    }

    private static @Nullable String error(PodFacts pod, Collection<PodFacts.Exit> exits) {
        if (pod.reason() != null) {
            return pod.reason();
        }
        return exits.stream()
                .filter(exit -> exit.code() != 0)
                .map(exit -> "exit code " + exit.code() + (exit.reason() == null ? "" : " (" + exit.reason() + ")"))
                .findFirst()
                .orElse(null);
    }
}
