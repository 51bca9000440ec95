package io.podledger.kinds.argo;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PlacementReader;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.Schedules;
import io.podledger.kinds.reader.VolumeReader;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Only a workflow of one plain step has a size that can be known in advance. */
final class ArgoReader {
    private ArgoReader() {}

    static BatchFacts workflow(Field workflow) {
        Field spec = workflow.get("spec");
        Field status = workflow.get("status");
        String phase = status.get("phase").fact("Pending");
        Instant start = status.get("startedAt").time();
        // Argo gives no reason, and these are the words of its message when the deadline has passed.
        boolean late =
                status.get("message").text("").matches("(?s).*(exceeded its deadline|Max duration limit exceeded).*");
        BatchStatus.End end = Set.of("Succeeded", "Failed", "Error").contains(phase)
                ? BatchStatus.End.of(
                        phase.equals("Succeeded"),
                        status.get("finishedAt").time(),
                        late ? Cause.DEADLINE : spec.get("shutdown").text("").isEmpty() ? null : "Stopped",
                        status.get("message"))
                : null;
        String awaited = end == null ? awaited(status, phase) : null;
        // `argo retry` runs the same object again, with a new start.
        return BatchFacts.of(
                spec,
                ArgoReader::pods,
                spec.get("suspend").isTrue() || awaited != null,
                BatchStatus.of(awaited == null ? phase : BatchStatus.WAITING_FOR + awaited, start, end)
                        .inRun(start == null ? "0" : String.valueOf(start.getEpochSecond())));
    }

    /** What keeps it from making its first pod. */
    private static @Nullable String awaited(Field status, String phase) {
        boolean locked = Stream.of("mutex", "semaphore")
                .anyMatch(lock -> !status.get("synchronization")
                        .get(lock)
                        .get("waiting")
                        .items()
                        .isEmpty());
        // A step's own lock is waited for in the phase Running, beside any other steps that have pods.
        if (locked && (phase.equals("Pending") || status.get("nodes").json().size() <= 1)) {
            return "Lock";
        }
        return phase.equals("Pending")
                        && status.get("message").text("").contains("too many workflows are already running")
                ? "Turn"
                : null;
    }

    static BatchFacts schedule(Field schedule) {
        Field spec = schedule.get("spec");
        boolean stopped = schedule.get("status").get("phase").text("").equals("Stopped");
        return BatchFacts.of(
                        spec.get("workflowSpec"),
                        ArgoReader::pods,
                        spec.get("suspend").isTrue() || stopped,
                        BatchStatus.of("Scheduled", null, null))
                .exclusiveIf(Schedules.isExclusive(spec));
    }

    private static BatchPods pods(Field spec) {
        if (spec.get("workflowTemplateRef").isPresent()) {
            return BatchPods.unknown("its steps are in the template "
                    + spec.at("/workflowTemplateRef/name").fact(""));
        }
        String entrypoint = spec.get("entrypoint").fact("");
        Field step = spec.get("templates").items().stream()
                .filter(template -> template.get("name").text("").equals(entrypoint))
                .findFirst()
                .orElseThrow(() -> spec.get("entrypoint").problem("names none of its templates"));
        String main = step.get("container").isPresent() ? "container" : "script";
        if (!step.get(main).isPresent()
                || Stream.of("onExit", "hooks")
                        .anyMatch(field -> spec.get(field).isPresent())) {
            return BatchPods.unknown("its steps decide, as they run, which pods it has at once");
        } else if (spec.get("templateDefaults").isPresent()
                || Stream.of(spec, step)
                        .anyMatch(part -> part.get("podSpecPatch").isPresent())) {
            return BatchPods.unknown("its pod is patched when it is made");
        }
        return BatchPods.of(List.of(new Group(entrypoint, pod(spec, step, step.get(main)), 1, 1)))
                .claiming(VolumeReader.templates(spec.get("volumeClaimTemplates"), false))
                .leavingOut(true, "Argo's own containers, which ask for what its controller's settings say");
    }

    private static PodSpec pod(Field workflow, Field step, Field main) {
        var containers = new ArrayList<>(step.get("sidecars").list(PodSpecReader::container));
        containers.add(0, new Container("main", PodSpecReader.resources(main.get("resources")), false));
        String priorityClass = step.get("priorityClassName").text();
        Function<String, Field> nearest = field -> (step.get(field).isPresent() ? step : workflow).get(field);
        Resources podLevel = PodSpecReader.resources(nearest.apply("podResources"));
        return new PodSpec(
                List.copyOf(containers),
                step.get("initContainers").list(PodSpecReader::container),
                podLevel.isEmpty() ? null : podLevel,
                Map.of(),
                priorityClass == null ? workflow.get("podPriorityClassName").text() : priorityClass,
                Stream.of(workflow, step)
                        .anyMatch(part -> part.get("activeDeadlineSeconds").isPresent()),
                PodSpecReader.crossesNamespaces(nearest.apply("affinity")),
                null,
                PodSpecReader.extras(
                        null,
                        Stream.of(workflow, step)
                                .flatMap(part -> part.get("volumes").items().stream())
                                .toList(),
                        nearest.apply("resourceClaims"),
                        Optional.ofNullable(PlacementReader.read(step))
                                .orElseGet(() -> PlacementReader.read(workflow))));
    }
}
