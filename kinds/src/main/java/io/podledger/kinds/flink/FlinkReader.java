package io.podledger.kinds.flink;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import java.time.Instant;
import java.util.Set;

/** A deployment's run lasts through upgrades and suspensions, until its job ends by itself or the object is deleted. */
final class FlinkReader {
    private FlinkReader() {}

    static BatchFacts read(Field deployment) {
        Field spec = deployment.get("spec");
        Field status = deployment.get("status");
        Field job = status.get("jobStatus");
        var conf = new FlinkSettings(spec.get("flinkConfiguration"));
        boolean suspended = spec.at("/job/state").text("").equals("suspended");
        String lifecycle = status.get("lifecycleState").fact("CREATED");
        String state = job.get("state").fact(lifecycle);
        boolean failed = job.get("state").text("").equals("FAILED")
                ? !conf.isTrue("kubernetes.operator.job.restart.failed")
                : lifecycle.equals("FAILED") && !isDeploying(status);
        boolean over = failed || state.equals("FINISHED") || state.equals("CANCELED");
        BatchStatus.End end = over && !suspended && isSettled(deployment, lifecycle)
                ? BatchStatus.End.of(
                        !failed && state.equals("FINISHED"),
                        null,
                        state.equals("CANCELED") ? "Canceled" : null,
                        status.get("error"))
                : null;
        String start = job.get("startTime").fact("");
        // A job that is deployed again gets a new id, or at least a new start.
        String run = job.get("jobId")
                        .fact("g" + deployment.at("/metadata/generation").integer(1)) + "-" + start;
        return BatchFacts.of(
                spec,
                own -> new FlinkPods(own, conf).pods(state.equals("RUNNING")),
                suspended,
                BatchStatus.of(
                                end != null && failed ? "FAILED" : over && end == null ? lifecycle : state,
                                start.matches("[1-9]\\d{0,12}") ? Instant.ofEpochMilli(Long.parseLong(start)) : null,
                                end)
                        .inRun(run));
    }

    /** A deployment that has thrown is FAILED until the operator's next try. */
    private static boolean isDeploying(Field status) {
        return status.at("/reconciliationStatus/state").text("").equals("UPGRADING");
    }

    /** A job that is stopped for an upgrade or a suspension is FINISHED too. */
    private static boolean isSettled(Field deployment, String lifecycle) {
        long generation = deployment.at("/metadata/generation").integer(1);
        Set<String> changing = Set.of("UPGRADING", "ROLLING_BACK", "SUSPENDED");
        return lifecycle.equals("FAILED")
                || (!changing.contains(lifecycle)
                        && !changing.contains(deployment
                                .at("/status/reconciliationStatus/state")
                                .text(""))
                        && deployment.at("/status/observedGeneration").integer(generation) == generation);
    }
}
