package io.podledger.kinds.jobset;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.VolumeReader;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

final class JobSetReader {
    private JobSetReader() {}

    static BatchFacts read(Field jobSet) {
        Field spec = jobSet.get("spec");
        Field status = jobSet.get("status");
        List<Field> progress = status.get("replicatedJobsStatus").items();
        var succeeded = new HashMap<String, Long>();
        progress.forEach(jobs ->
                succeeded.put(jobs.get("name").text(""), jobs.get("succeeded").count(0)));
        return BatchFacts.of(
                        spec,
                        own -> {
                            var stages = new JobSetStages(
                                    own.get("replicatedJobs").require().items());
                            return podsOf(own, jobs -> {
                                Group pods = pods(jobs, podsEach(jobs));
                                return pods.needing(
                                        stages.isLater(pods.name(), succeeded)
                                                ? 0
                                                : pods.count()
                                                        - podsEach(jobs) * succeeded.getOrDefault(pods.name(), 0L));
                            });
                        },
                        spec.get("suspend").isTrue(),
                        BatchStatus.ofConditions(status.get("conditions"), Set.of("Completed"), Set.of("Failed"))
                                .runningIf(anyActive(progress))
                                .inAttempt(status.get("restarts").count(0) + 1))
                .managedAs(spec);
    }

    /** Of a JobSet's spec. */
    static BatchPods podsOf(Field spec, Function<Field, Group> group) {
        List<Field> jobs = spec.get("replicatedJobs").require().items();
        return BatchPods.of(jobs.stream().map(group).toList())
                .inStages(new JobSetStages(jobs).atOnce())
                .claiming(spec.get("volumeClaimPolicies").items().stream()
                        .flatMap(policy -> VolumeReader.templates(policy.get("templates"), false).stream())
                        .toList());
    }

    /** Of one entry of {@code replicatedJobs}, with so many pods in each of its Jobs. */
    static Group pods(Field jobs, long each) {
        return Group.of(
                jobs.get("name").fact("jobs"),
                jobs.at("/template/spec/template"),
                each * jobs.get("replicas").count(1));
    }

    static boolean anyActive(List<Field> progress) {
        return progress.stream()
                .anyMatch(
                        jobs -> jobs.get("active").count(0) + jobs.get("ready").count(0) > 0);
    }

    private static long podsEach(Field jobs) {
        Field job = jobs.at("/template/spec");
        return Math.min(job.get("parallelism").count(1), job.get("completions").count(Integer.MAX_VALUE));
    }
}
