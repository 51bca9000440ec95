package io.podledger.kinds.pod;

import io.podledger.kinds.reader.YuniKornIds;
import io.podledger.kinds.spi.Attribution;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.kinds.spi.Timeline;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.PodClass;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a pod holds, and which pods define an application: one with no owner, and the driver of a plain spark-submit. */
final class PodRules {
    private static final String DRIVER_CONTAINER = "spark-kubernetes-driver";

    private static final String AIRFLOW_CONTAINER = "base";

    /** Airflow's operator for pods sets the first, and its executor the second. */
    private static final List<String> AIRFLOW_LABELS = List.of("kubernetes_pod_operator", "kubernetes_executor");

    private PodRules() {}

    static Contribution contribution(Meta meta, PodFacts pod) {
        AppRef application = Attribution.of(meta, pod.spec());
        var ids = new Ids(meta.label(Attribution.SPARK_SELECTOR).orElse(null), YuniKornIds.id(meta, pod.spec()));
        Holding running = holding(meta, pod, application, ids);
        Contribution own = Contribution.holding(
                        pod.hasEnded() ? running.released() : running, definition(meta, pod, application, ids))
                .failedBy(PodFailures.causeOf(meta, pod));
        boolean driver = meta.label("spark-role").filter("driver"::equals).isPresent();
        return withAliases(driver ? own.describedBy(meta) : own, meta, pod, application);
    }

    static Timeline timeline(Meta meta, PodFacts pod) {
        return new Timeline(
                holding(meta, pod, Attribution.of(meta, pod.spec()), Ids.NONE),
                pod.nodeName() == null ? null : pod.scheduledAt() == null ? pod.startTime() : pod.scheduledAt(),
                pod.stoppedAt() != null || !pod.hasEnded()
                        ? pod.stoppedAt()
                        : lastOf(pod.exits().values()),
                null);
    }

    /** Another object may know a pod's application better than it does itself. */
    private static Contribution withAliases(Contribution own, Meta meta, PodFacts pod, AppRef application) {
        boolean cutShort = meta.controller()
                .filter(owner -> owner.name().length() == Names.MAX_LENGTH
                        && owner.kind().equals(GroupKind.REPLICA_SET))
                .isPresent();
        if (cutShort || "true".equals(meta.annotations().get(YuniKornIds.PLACEHOLDER))) {
            return own.provisionally();
        }
        // A gang's placeholders have nothing of its application but this id.
        return YuniKornIds.statedId(meta, pod.spec())
                .map(id -> AppRef.of(GroupKind.YUNIKORN_APPLICATION, Names.coerce(id)))
                .filter(alias -> !alias.equals(application))
                .map(alias -> own.alsoKnownAs(List.of(alias)))
                .orElse(own);
    }

    static @Nullable Instant lastOf(Collection<PodFacts.Exit> exits) {
        return exits.stream()
                .map(PodFacts.Exit::finishedAt)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    private static Holding holding(Meta meta, PodFacts pod, AppRef application, Ids ids) {
        Charge charge = pod.resized().isEmpty() ? Charge.of(pod.spec()) : Charge.of(PodCharge.of(pod));
        return new Holding(
                application,
                application.groupKind().equals(GroupKind.KUBEFLOW_APPLICATION) ? Attribution.schedule(meta) : null,
                ids.equals(Ids.NONE) ? null : ids,
                charge.held(),
                pod.nodeName() != null,
                PodCharge.releasedAfter(meta),
                PodClass.of(pod.spec(), pod.qosClass()),
                charge.roundedUp(),
                pod.nodeClass(),
                GpuFractions.billed(meta, pod.spec(), charge.held()));
    }

    private static @Nullable Definition definition(Meta meta, PodFacts pod, AppRef application, Ids ids) {
        boolean driver = application.groupKind().equals(GroupKind.SPARK_SUBMIT)
                && meta.label("spark-role").equals(Optional.of("driver"));
        boolean ownerless = application.equals(AppRef.of(GroupKind.POD, meta.name()));
        if (!driver && !ownerless) {
            return null;
        }
        // A sidecar can keep the pod Running long after its work is done.
        String main = driver
                ? DRIVER_CONTAINER
                : AIRFLOW_LABELS.stream().anyMatch(meta.labels()::containsKey) ? AIRFLOW_CONTAINER : null;
        PodFacts.Exit deciding = main == null ? null : pod.exits().get(namedOrFirst(main, pod.spec()));
        Collection<PodFacts.Exit> exits = deciding == null ? new TreeMap<>(pod.exits()).values() : List.of(deciding);
        Instant finishedAt = lastOf(exits);
        String state = deciding == null ? pod.phase() : deciding.code() == 0 ? "Succeeded" : "Failed";
        Stage stage = switch (state) {
            case "Succeeded" -> Stage.SUCCEEDED;
            case "Failed" -> Stage.FAILED;
            default -> Stage.STARTED;
        };
        if (stage.isFinal() && wasStoppedByDeletion(meta, stage, finishedAt)) {
            stage = Stage.DELETED;
        }
        Cause disrupted = pod.disruptionOf(meta);
        var details = new RunStatus.Details(
                pod.startTime(),
                finishedAt,
                null,
                driver ? ids.named(meta.label("spark-app-name").orElse(null)) : ids,
                disrupted != null && stage != Stage.SUCCEEDED && !"Evicted".equals(pod.reason())
                        ? disrupted.reason()
                        : stage == Stage.FAILED ? error(pod, exits) : null);
        return Definition.of(application, null, state, new RunStatus(stage, null, details));
    }

    private static String namedOrFirst(String name, PodSpec spec) {
        boolean named = spec.containers().stream()
                .anyMatch(container -> container.name().equals(name));
        return named || spec.containers().isEmpty()
                ? name
                : spec.containers().get(0).name();
    }

    // The kubelet gives a pod that it kills a final phase too, just before the object goes.
    private static boolean wasStoppedByDeletion(Meta meta, Stage stage, @Nullable Instant finishedAt) {
        Instant asked = deletionAskedAt(meta);
        return asked != null && (finishedAt == null ? stage == Stage.FAILED : !finishedAt.isBefore(asked));
    }

    /** The deletion timestamp is the time of the call plus the grace period, and the release follows it by as much. */
    private static @Nullable Instant deletionAskedAt(Meta pod) {
        Instant deletion = pod.deletionTimestamp();
        Instant released = PodCharge.releasedAfter(pod);
        return deletion == null || released == null ? deletion : deletion.minus(Duration.between(deletion, released));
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
