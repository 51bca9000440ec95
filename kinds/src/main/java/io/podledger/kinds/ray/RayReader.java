package io.podledger.kinds.ray;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import java.util.Set;

/** Reads the kinds of {@code ray.io}. */
final class RayReader {
    private RayReader() {}

    static BatchFacts cluster(Field cluster) {
        Field spec = cluster.get("spec");
        String state = cluster.get("status").get("state").text("").equals("ready") ? "Running" : "Pending";
        return BatchFacts.of(
                        spec,
                        own -> RayPods.ofCluster(own, false),
                        spec.get("suspend").isTrue(),
                        BatchStatus.of(state, null, null))
                .managedAs(spec);
    }

    static BatchFacts job(Field job) {
        Field spec = job.get("spec");
        Field status = job.get("status");
        String state = status.get("jobDeploymentStatus").fact("New");
        String outcome = status.get("jobStatus").text("");
        // A job that was stopped is Complete too. One that will be tried again is Retrying, and never Failed.
        BatchStatus.End end = Set.of("Complete", "Failed", "ValidationFailed").contains(state)
                ? BatchStatus.End.of(
                        state.equals("Complete") && !outcome.equals("STOPPED") && !outcome.equals("FAILED"),
                        status.get("endTime").time(),
                        outcome.equals("STOPPED")
                                ? requireNonNullElse(status.get("reason").reason(), "Stopped")
                                : status.get("reason").reason(),
                        status.get("message"))
                : null;
        long failures = status.get("failed").count(0);
        return BatchFacts.of(
                        spec,
                        own -> RayPods.ofJob(own, state.equals("Running")),
                        spec.get("suspend").isTrue(),
                        BatchStatus.of(state, status.get("startTime").time(), end)
                                .inAttempt(state.equals("Failed") ? Math.max(1, failures) : failures + 1))
                .managedAs(spec);
    }

    static BatchFacts service(Field service) {
        Field spec = service.get("spec");
        Field status = service.get("status");
        boolean running =
                !status.at("/activeServiceStatus/rayClusterName").text("").isEmpty();
        boolean upgrading = running
                && !status.at("/pendingServiceStatus/rayClusterName").text("").isEmpty();
        return BatchFacts.of(
                        spec,
                        own -> RayPods.ofCluster(own.get("rayClusterConfig").require(), running)
                                .leavingOut(
                                        !own.at("/upgradeStrategy/type")
                                                .text("")
                                                .equals("None"),
                                        "the second cluster that it has during an upgrade"),
                        // Kueue suspends its cluster.
                        spec.get("suspend").isTrue()
                                || spec.at("/rayClusterConfig/suspend").isTrue(),
                        BatchStatus.of(upgrading ? "Upgrading" : running ? "Running" : "Pending", null, null))
                .managedAs(spec);
    }
}
