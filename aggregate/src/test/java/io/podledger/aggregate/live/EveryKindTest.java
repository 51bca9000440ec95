package io.podledger.aggregate.live;

import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.model.Topic;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs, states and parents of the kinds other than Kubeflow's. */
class EveryKindTest {
    private static final Kube APACHE = Kube.of("spark.apache.org/v1", "SparkApplication", "pi")
            .set("/spec", "{pyFiles: a.py, sparkConf: {spark.executor.cores: 4}}");
    private static final Kube JOB = Kube.of("batch/v1", "Job", "nightly-1").ownedBy("batch/v1", "CronJob", "nightly");
    private static final Kube BCS = Kube.of("bkbcs.tencent.com/v2", "Application", "game");

    private final Bench bench = new Bench().start(Kube.namespace("ns"));

    @Test
    void shouldSizeAnApacheApplicationFromItsConf() {
        assertThat(bench.put(APACHE).namespace().get("declared"))
                .hasToString(
                        "{\"limits.memory\":4507828224,\"pods\":3,\"requests.memory\":4507828224,\"requests.millicpu\":9000}");
    }

    @Test
    void shouldEndAnApacheRunOnlyWhenItsResourcesAreReleased() {
        bench.put(
                apache(0, "RunningHealthy"),
                apache(0, "RunningHealthy", "Failed"),
                apache(1, "Failed", "ScheduledToRestart"),
                apache(1, "Succeeded"));
        assertThat(bench.outcomes()).isEmpty();
        assertThat(bench.millicpu("declared")).isEqualTo(9000);

        bench.put(apache(1, "Failed", "ScheduledToRestart", "Succeeded", "ResourceReleased"));
        assertThat(only("outcome", "attempt", "sparkApplicationId")).containsExactly("succeeded", "2", "pi-1");
        assertThat(bench.millicpu("declared")).isZero();
    }

    @Test
    void shouldRememberHowAnApacheAttemptEndedWhenTheHistoryIsGone() {
        bench.put(apache(0, "DriverEvicted"), apache(0, "TerminatedWithoutReleaseResources"));
        assertThat(only("outcome", "errorMessage")).containsExactly("failed", "DriverEvicted");
    }

    @Test
    void shouldTakeIdsFromPodsThatWentBeforeTheRunEnded() {
        Kube driver = pod("d", 1)
                .label("spark.operator/spark-app-name", "pi")
                .label("spark-app-selector", "mine")
                .text("/spec/schedulerName", "yunikorn");
        bench.put(apache(0, "RunningHealthy"), driver).delete(driver);
        bench.put(apache(0, "Succeeded", "ResourceReleased").text("/spec/sparkConf/spark.app.id", "mine"));
        assertThat(only("sparkApplicationId", "yunikornApplicationId")).containsExactly("mine", "mine");
    }

    @Test
    void shouldAnnounceEachOfAHundredSparkSubmitsAndHoldNothing() {
        for (int i = 0; i < 100; i++) {
            Kube executor =
                    pod("e" + i, 4).label("spark-app-selector", "spark-" + i).label("spark-role", "executor");
            bench.put(driver(i), executor)
                    .delete(executor)
                    .put(exited(driver(i), 0).phase("Succeeded"));
        }
        assertThat(bench.namespace().get("held")).isEmpty();
        assertThat(bench.outcomes()).hasSize(100).containsOnly("succeeded");
    }

    @Test
    void shouldGoByTheDriversContainerWhileASidecarKeepsThePodRunning() {
        bench.put(driver(1), exited(driver(1), 0));
        assertThat(only("outcome", "kind", "sparkApplicationId"))
                .containsExactly("succeeded", "SparkSubmit", "spark-1");
        assertThat(bench.millicpu("held")).isEqualTo(1000);
        assertThat(bench.put(exited(driver(1), 0).phase("Failed")).outcomes()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"2026-03-01T00:00:29Z,deleted", "2026-03-01T00:00:31Z,failed"})
    void shouldTellAPodThatDeletionKilledFromOneThatHadFailed(String deletionTimestamp, String outcome) {
        Kube deleting = exited(driver(1), 143)
                .phase("Failed")
                .text("/metadata/deletionTimestamp", deletionTimestamp)
                .set("/metadata/deletionGracePeriodSeconds", 30);
        assertThat(bench.put(driver(1), deleting).delete(deleting).outcomes()).containsExactly(outcome);
    }

    @Test
    void shouldNotSayThatPodsWhichWentUnseenAreStillHeld() {
        bench.put(driver(1), pod("e", 4).label("spark-app-selector", "spark-1"))
                .after(60)
                .start(exited(driver(1), 0).phase("Succeeded"));
        assertThat(bench.records(Topic.COMPLETIONS))
                .singleElement()
                .satisfies(run -> assertThat(run.get("stillHeld")).isEmpty());
    }

    @Test
    void shouldCompleteAnOwnerlessPodUnderYuniKornsOwnId() {
        Kube lone = pod("p", 1).text("/spec/schedulerName", "yunikorn");
        bench.put(lone, lone.phase("Failed").text("/status/reason", "Evicted"));
        assertThat(only("id", "outcome", "errorMessage", "yunikornApplicationId"))
                .containsExactly("p", "failed", "Evicted", "yunikorn-ns-autogen");
    }

    @Test
    void shouldEndAJobByItsConditionAndNotByItsPods() {
        Kube job =
                JOB.set("/spec/template", "{metadata: {labels: {applicationId: y1}}, spec: {schedulerName: yunikorn}}");
        bench.put(
                job,
                pod("p", 1).ownedBy("batch/v1", "Job", "nightly-1").phase("Failed"),
                job.set("/status/conditions", "[{type: FailureTarget, status: 'True'}]"));
        assertThat(bench.outcomes()).isEmpty();
        bench.put(job.set("/status/conditions", "[{type: Failed, status: 'True', reason: BackoffLimitExceeded}]"))
                .delete(job);
        assertThat(only("outcome", "parent/name", "errorMessage", "yunikornApplicationId"))
                .containsExactly("failed", "nightly", "BackoffLimitExceeded", "y1");
    }

    @Test
    void shouldChargeTaskGroupsButNotAgainstAQuota() {
        Kube group = Kube.of("bkbcs.tencent.com/v2", "TaskGroup", "g")
                .set("/spec", "{AppID: game, Status: Running, LaunchResource: {Cpus: 0.30000000000000004, Mem: 1.5}}");
        bench.put(group, Kube.of("v1", "ResourceQuota", "q").set("/spec/hard", "{cpu: 1}"));
        assertThat(bench.table(Topic.APPLICATIONS)
                        .get("c/ns/Application.bkbcs.tencent.com/game")
                        .get("held"))
                .hasToString("{\"pods\":1,\"requests.memory\":1572864,\"requests.millicpu\":300}");
        assertThat(bench.namespace().at("/quotas/0/held")).isEmpty();
        assertThat(bench.put(group.text("/spec/Status", "Lost")).millicpu("held"))
                .isZero();
    }

    @Test
    void shouldTakeABcsApplicationThatRunsAgainForANewRun() {
        int generation = 0;
        for (String status : List.of("Running", "Finish", "Finish", "Deploying", "Abnormal", "Error")) {
            bench.put(BCS.text("/spec/Status", status).generation(++generation));
        }
        assertThat(bench.outcomes()).containsExactly("succeeded", "failed");
    }

    @Test
    void shouldNeverCompleteADeployment() {
        Kube web = Kube.of("apps/v1", "Deployment", "web")
                .set("/spec", "{replicas: 3, selector: {matchLabels: {app: web}}}");
        JsonNode record = bench.put(web).table(Topic.APPLICATIONS).get("c/ns/Deployment.apps/web");
        assertThat(record.get("replicas").asInt()).isEqualTo(3);
        assertThat(record.get("selector")).hasToString("[{\"key\":\"app\",\"operator\":\"In\",\"values\":[\"web\"]}]");
        assertThat(bench.delete(web).outcomes()).isEmpty();
    }

    private List<String> only(String... fields) {
        assertThat(bench.outcomes()).hasSize(1);
        return Stream.of(fields)
                .map(field ->
                        bench.records(Topic.COMPLETIONS).get(0).at("/" + field).asText())
                .toList();
    }

    // Numbered from 8, so that an order by text would be wrong.
    private static Kube apache(int attempt, String... states) {
        String history = IntStream.range(0, states.length)
                .mapToObj(i -> "'" + (8 + i) + "': {currentStateSummary: " + states[i] + "}")
                .collect(Collectors.joining(", ", "{", "}"));
        return APACHE.set("/status/stateTransitionHistory", history)
                .text("/status/currentState/currentStateSummary", states[states.length - 1])
                .set("/status/currentAttemptSummary/attemptInfo/id", attempt);
    }

    private static Kube driver(int number) {
        return pod("d" + number, 1)
                .set(
                        "/spec/containers",
                        "[{name: proxy}, {name: spark-kubernetes-driver, resources: {requests: {cpu: 1}}}]")
                .label("spark-app-selector", "spark-" + number)
                .label("spark-role", "driver");
    }

    private static Kube exited(Kube driver, int code) {
        return driver.set(
                "/status/containerStatuses",
                "[{name: spark-kubernetes-driver, state: {terminated: {exitCode: " + code
                        + ", finishedAt: '2026-03-01T00:00:00Z'}}}]");
    }
}
