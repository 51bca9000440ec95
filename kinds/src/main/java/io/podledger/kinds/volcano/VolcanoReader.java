package io.podledger.kinds.volcano;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.Schedules;
import io.podledger.kinds.reader.VolumeReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

final class VolcanoReader {
    private VolcanoReader() {}

    static BatchFacts read(Field job) {
        Field spec = job.get("spec");
        Field status = job.get("status");
        Field state = status.get("state");
        String phase = state.get("phase").fact("Pending");
        BatchStatus.End end = Set.of("Completed", "Failed", "Terminated").contains(phase)
                ? BatchStatus.End.of(
                        phase.equals("Completed"),
                        state.get("lastTransitionTime").time(),
                        phase.equals("Terminated")
                                ? requireNonNullElse(state.get("reason").reason(), phase)
                                : state.get("reason").reason(),
                        state.get("message"))
                : null;
        Instant start = status.get("conditions").items().stream()
                .filter(condition -> condition.get("status").text("").equals("Running"))
                .findFirst()
                .map(condition -> condition.get("lastTransitionTime").time())
                .orElse(null);
        // Aborting is how a job is suspended: it can be resumed.
        return BatchFacts.of(
                        spec,
                        own -> pods(own, status, phase.equals("Completing") || phase.equals("Terminating")),
                        phase.startsWith("Abort"),
                        BatchStatus.of(phase, start, end)
                                .inAttempt(status.get("retryCount").count(0) + 1))
                .inQueue(spec.get("queue").fact("default"));
    }

    private static BatchPods pods(Field spec, Field status, boolean ending) {
        var groups = new ArrayList<Group>();
        for (Field task : spec.get("tasks").require().items()) {
            String name = task.get("name").fact("default" + groups.size());
            Group pods =
                    Group.of(name, task.get("template"), task.get("replicas").count(0));
            // Pods that have ended stay, and are made again only if the whole job restarts.
            Field phases = status.get("taskStatusCount").get(name).get("phase");
            long ended = phases.get("Succeeded").count(0) + phases.get("Failed").count(0);
            String priorityClass = pods.spec().priorityClassName() == null
                    ? spec.get("priorityClassName").text()
                    : null;
            groups.add(pods.with(pods.spec().scheduled(priorityClass, null, false))
                    .needing(ending ? 0 : pods.count() - ended));
        }
        return BatchPods.of(List.copyOf(groups))
                .claiming(spec.get("volumes").items().stream()
                        .filter(volume -> volume.get("volumeClaim").isPresent())
                        .map(volume -> VolumeReader.read(volume, volume.get("volumeClaim"), "", false))
                        .toList());
    }

    static BatchFacts schedule(Field schedule) {
        Field spec = schedule.get("spec");
        return BatchFacts.of(
                        spec.at("/jobTemplate/spec"),
                        job -> pods(job, job.get("status"), false),
                        spec.get("suspend").isTrue(),
                        BatchStatus.of("Scheduled", null, null))
                .exclusiveIf(Schedules.isExclusive(spec));
    }
}
