package io.podledger.aggregate.runs;

import static io.podledger.aggregate.Batch.FLINK;
import static io.podledger.aggregate.Batch.JOB;
import static io.podledger.aggregate.Batch.JOB_SET;
import static io.podledger.aggregate.Batch.MPI;
import static io.podledger.aggregate.Batch.PYTORCH;
import static io.podledger.aggregate.Batch.RAY_CLUSTER;
import static io.podledger.aggregate.Batch.RAY_JOB;
import static io.podledger.aggregate.Batch.RAY_SERVICE;
import static io.podledger.aggregate.Batch.TENSORFLOW;
import static io.podledger.aggregate.Batch.VOLCANO;
import static io.podledger.aggregate.Batch.WORKFLOW;
import static io.podledger.aggregate.Batch.XGBOOST;
import static io.podledger.aggregate.Bench.START;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each operator's way of running, retrying, suspending and ending. */
class BatchRunTest {
    /** One kind's object in each state. What a kind cannot do is null. */
    record Life(Kube created, Kube suspended, Kube retrying, Kube succeeded, Kube failed) {
        @Override
        public String toString() {
            return created.read().kind().toString();
        }
    }

    private final Bench bench = new Bench().start(namespace("ns"));

    static Stream<Life> lives() {
        Kube flink = FLINK.set(
                "/status", "{lifecycleState: STABLE, observedGeneration: 1, jobStatus: {jobId: a, state: RUNNING}}");
        Kube argo = WORKFLOW.text("/status/startedAt", START);
        return Stream.concat(
                Stream.of(PYTORCH, TENSORFLOW, XGBOOST, MPI)
                        .map(job -> new Life(
                                job,
                                job.set("/spec/runPolicy/suspend", true),
                                job.condition("Restarting"),
                                job.condition("Succeeded"),
                                job.condition("Failed"))),
                Stream.of(
                        new Life(
                                RAY_CLUSTER,
                                RAY_CLUSTER.set("/spec/suspend", true),
                                RAY_CLUSTER.text("/status/state", "failed"),
                                null,
                                null),
                        new Life(
                                RAY_SERVICE,
                                RAY_SERVICE.set("/spec/suspend", true),
                                RAY_SERVICE.condition("UpgradeInProgress"),
                                null,
                                null),
                        new Life(
                                RAY_JOB,
                                RAY_JOB.set("/spec/suspend", true),
                                RAY_JOB.set("/status", "{jobDeploymentStatus: Retrying, jobStatus: FAILED, failed: 1}"),
                                RAY_JOB.set("/status", "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}"),
                                RAY_JOB.set("/status", "{jobDeploymentStatus: Complete, jobStatus: STOPPED}")),
                        new Life(
                                JOB_SET,
                                JOB_SET.set("/spec/suspend", true),
                                JOB_SET.set("/status/restarts", 1),
                                JOB_SET.condition("Completed"),
                                JOB_SET.condition("Failed")),
                        new Life(
                                VOLCANO,
                                VOLCANO.text("/status/state/phase", "Aborted"),
                                VOLCANO.text("/status/state/phase", "Restarting"),
                                VOLCANO.text("/status/state/phase", "Completed"),
                                VOLCANO.text("/status/state/phase", "Terminated")),
                        new Life(
                                WORKFLOW,
                                argo.set("/spec/suspend", true),
                                argo.phase("Running").generation(7),
                                argo.phase("Succeeded"),
                                argo.phase("Error")),
                        new Life(
                                FLINK,
                                flink.text("/spec/job/state", "suspended").text("/status/jobStatus/state", "FINISHED"),
                                flink.text("/status/jobStatus/state", "FINISHED")
                                        .text("/status/lifecycleState", "UPGRADING"),
                                flink.text("/status/jobStatus/state", "FINISHED"),
                                flink.text("/status/jobStatus/state", "FAILED"))));
    }

    static Stream<Life> livesThatEnd() {
        return lives().filter(life -> life.succeeded != null);
    }

    @ParameterizedTest
    @MethodSource("lives")
    void shouldCommitNothingWhileSuspendedAndGoOnAsTheSameRun(Life life) {
        assertThat(bench.put(life.created).millicpu("committed")).isEqualTo(2000);

        bench.put(life.suspended.label("kueue.x-k8s.io/queue-name", "gpus"));
        assertThat(List.of(bench.millicpu("committed"), bench.millicpu("waiting")))
                .containsExactly(0L, 2000L);
        JsonNode shown = bench.application(life.created);
        assertThat(List.of(shown.get("state"), shown.get("queue"), shown.at("/waiting/requests.millicpu")))
                .map(JsonNode::asText)
                .containsExactly("Suspended", "gpus", "2000");

        bench.put(life.retrying);
        assertThat(List.of(bench.millicpu("committed"), bench.millicpu("waiting")))
                .containsExactly(2000L, 0L);
        assertThat(bench.outcomes()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("livesThatEnd")
    void shouldAnnounceARetriedRunOnceWithAllItsAttempts(Life life) {
        Kube first = pod("a", 1).under(life.created);
        Kube second = pod("b", 1).under(life.created);
        bench.put(life.created, first)
                .live(10)
                .delete(first)
                .put(life.retrying)
                .live(5)
                .put(first.uid("again"), second)
                .live(20);
        bench.put(life.succeeded, life.succeeded.label("late", "edit"));
        assertThat(bench.millicpu("declared")).isZero();
        bench.delete(life.succeeded);

        assertThat(bench.outcomes()).containsExactly("succeeded");
        JsonNode run = bench.completionsOf(life.created).get(0);
        assertThat(run.at("/resourceSeconds/requests.millicpu").asText()).isEqualTo("50000");
        assertThat(run.at("/peak/pods").asInt()).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("livesThatEnd")
    void shouldSayWhichPodMadeARunFail(Life life) {
        Kube worker = pod("w", 1).under(life.created);
        Kube killed = pod("k", 1).under(life.created).exited(143, "Error").text("/metadata/deletionTimestamp", START);
        bench.put(life.created, worker, worker.exited(137, "OOMKilled"), killed)
                .delete(worker, killed)
                .put(life.failed);

        assertThat(bench.outcomes()).containsExactly("failed");
        assertThat(bench.completionsOf(life.created).get(0).get("failure"))
                .hasToString("{\"reason\":\"OOMKilled\",\"exitCode\":137,\"pod\":\"w\",\"container\":\"main\"}");
    }

    @ParameterizedTest
    @MethodSource("lives")
    void shouldAnnounceARunThatIsDeletedBeforeItsEnd(Life life) {
        bench.put(life.created, life.created.text("/metadata/deletionTimestamp", START));
        assertThat(bench.millicpu("committed")).isZero();
        assertThat(bench.delete(life.created).outcomes()).containsExactly("deleted");
    }

    @Test
    void shouldTakeAWorkflowThatIsRetriedAfterItsEndForAnotherRun() {
        Kube first = WORKFLOW.text("/status/startedAt", START);
        Kube second = WORKFLOW.text("/status/startedAt", START.plusSeconds(30));
        Kube step = pod("step", 1).under(WORKFLOW);
        bench.put(first, step)
                .live(10)
                .put(step.exited(2, "Error"), first.phase("Failed"))
                .live(20)
                .delete(step);
        bench.put(second, step.uid("again")).live(5).put(second.phase("Error"));

        assertThat(bench.completionsOf(WORKFLOW))
                .map(run -> run.at("/resourceSeconds/pods").asText() + " "
                        + run.at("/failure/exitCode").asText())
                .containsExactly("10 2", "5 ");
    }

    @Test
    void shouldNotTakeAnEditOfAFlinkJobForItsEndOrForAnotherRun() {
        Kube finished = FLINK.set(
                "/status", "{lifecycleState: STABLE, observedGeneration: 1, jobStatus: {jobId: a, state: FINISHED}}");
        assertThat(bench.put(FLINK, finished.generation(2)).outcomes()).isEmpty();

        bench.put(
                finished.generation(2).set("/status/observedGeneration", 2),
                finished.generation(3),
                finished.generation(3).set("/status/observedGeneration", 3));
        assertThat(bench.outcomes()).containsExactly("succeeded");

        bench.put(
                finished.set("/status/jobStatus", "{jobId: b, state: RUNNING}"),
                finished.set("/status/jobStatus", "{jobId: b, state: FAILED}"));
        assertThat(bench.outcomes()).containsExactly("succeeded", "failed");
    }

    static Stream<Kube> halfDone() {
        return Stream.of(
                JOB_SET.set("/status/replicatedJobsStatus", "[{name: w, succeeded: 1}]"),
                PYTORCH.set("/status/replicaStatuses", "{Worker: {succeeded: 1}}"),
                VOLCANO.set("/status/taskStatusCount", "{w: {phase: {Succeeded: 1, Running: 1}}}"),
                RAY_JOB.text("/status/jobDeploymentStatus", "Running")
                        .set("/spec/rayClusterSpec/enableInTreeAutoscaling", true)
                        .set("/spec/rayClusterSpec/autoscalerOptions", "{resources: {}}"));
    }

    @ParameterizedTest
    @MethodSource("halfDone")
    void shouldClaimNoPodThatIsDoneOrThatAnAutoscalerMayTakeAway(Kube job) {
        assertThat(bench.put(job).millicpu("committed")).isEqualTo(1000);
    }

    @Test
    void shouldShowASuspendedJobOrSparkApplicationAsWaiting() {
        bench.put(JOB.set("/spec/suspend", true), Kube.spark("etl", 2).set("/spec/suspend", true));
        assertThat(List.of(bench.millicpu("committed"), bench.millicpu("waiting")))
                .containsExactly(0L, 5000L);
        assertThat(bench.put(JOB).millicpu("waiting")).isEqualTo(3000);
    }

    @ParameterizedTest
    @CsvSource({"BackoffLimitExceeded,Evicted", "DeadlineExceeded,DeadlineExceeded"})
    void shouldPreferAPodsReasonToTheOperatorsButForADeadline(String stated, String cause) {
        bench.put(JOB, pod("w", 1).under(JOB).phase("Failed").text("/status/reason", "Evicted"));
        bench.put(JOB.set("/status/conditions", "[{type: Failed, status: 'True', reason: " + stated + "}]"));
        assertThat(bench.completionsOf(JOB).get(0).at("/failure/reason").asText())
                .isEqualTo(cause);
    }

    @Test
    void shouldLeaveAScheduleOutOfItsRunsTrees() {
        Kube schedule = Kube.of("argoproj.io/v1alpha1", "CronWorkflow", "nightly")
                .set("/spec/workflowSpec", WORKFLOW.json().get("spec"))
                .label("team", "etl");
        bench.put(WORKFLOW.under(schedule), schedule, WORKFLOW.under(schedule).phase("Succeeded"));

        assertThat(bench.millicpu("recurring")).isEqualTo(2000);
        JsonNode run = bench.completionsOf(WORKFLOW).get(0);
        assertThat(List.of(run.at("/parent/name"), run.at("/topLevel/name"), run.get("team")))
                .map(JsonNode::asText)
                .containsExactly("nightly", "job", "etl");
    }
}
