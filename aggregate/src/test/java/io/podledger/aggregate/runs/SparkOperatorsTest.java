package io.podledger.aggregate.runs;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.model.Topic;
import java.util.ArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark, its operators and its schedulers do that their manuals do not say. */
class SparkOperatorsTest {
    private static final Kube APACHE = Kube.of("spark.apache.org/v1", "SparkApplication", "a")
            .set("/spec", "{jars: a.jar, sparkConf: {spark.executor.instances: '2'}}");

    private final Bench bench = new Bench().start(namespace("ns"));

    @ParameterizedTest
    @CsvSource({
        "spark.kubernetes.driver.master,local[4],1000",
        "spark.master,spark://user:secret@master:7077,1000",
        "spark.kubernetes.driver.master,https://api,3000"
    })
    void shouldDeclareNoExecutorsThatAreNotPods(String key, String master, long millicpu) {
        assertThat(bench.put(APACHE.text("/spec/sparkConf/" + key, master)).millicpu("declared"))
                .isEqualTo(millicpu);
        assertThat(bench.log).noneMatch(event -> new String(event.value(), UTF_8).contains("secret"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5})
    void shouldCountAGangsPlaceholdersAsItsApplicationsInAnyOrder(int beforeTheDriver) {
        var pods = new ArrayList<Kube>();
        IntStream.range(0, 5)
                .forEach(i -> pods.add(pod("tg-" + i, 1)
                        .label("yunikorn.apache.org/app-id", "spark-1")
                        .text("/metadata/annotations/yunikorn.apache.org~1placeholder", "true")));
        pods.add(beforeTheDriver, pod("driver", 1).ofSpark("gang").label("spark-app-selector", "spark-1"));

        bench.put(spark("gang", 4));
        pods.forEach(pod -> bench.put(pod.text("/spec/schedulerName", "yunikorn")));

        assertThat(bench.millicpu("committed")).isEqualTo(6000);
        assertThat(bench.table(Topic.APPLICATIONS)).hasSize(1);
        bench.delete(pods.toArray(Kube[]::new)).delete(spark("gang", 4));
        assertThat(bench.copyOfStore().keySet()).noneMatch(key -> key.startsWith("l/"));
    }

    @ParameterizedTest
    @CsvSource({"'{}',5120", "'{memoryOverhead: 1g}',2048"})
    void shouldTakeTheOldNameOfMemoryOverhead(String executor, long mebibytes) {
        bench.put(spark("job", 1)
                .set("/spec/executor", executor)
                .text("/spec/sparkConf/spark.yarn.executor.memoryOverhead", "4096"));
        assertThat(bench.namespace().at("/declared/requests.memory").asLong() >> 20)
                .isEqualTo(1408 + mebibytes);
    }

    @Test
    void shouldCountAnEditOfAnApacheApplicationOnlyFromItsNextAttempt() {
        Kube edited = APACHE.generation(2).text("/spec/sparkConf/spark.executor.instances", "50");
        String state = "/status/currentState/currentStateSummary";
        bench.put(APACHE.text(state, "RunningHealthy"), edited.text(state, "RunningHealthy"));
        assertThat(bench.start(edited.text(state, "RunningWithPartialCapacity")).millicpu("committed"))
                .isEqualTo(3000);
        assertThat(bench.put(edited.text(state, "ScheduledToRestart")).millicpu("committed"))
                .isEqualTo(51_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void shouldNotTakeARetryAfterAResumptionForAnEdit(int executions) {
        Kube resumed = spark("job", 1).generation(2);
        Kube retried = resumed.submission("s2", 1).set("/status/executionAttempts", executions);
        bench.put(spark("job", 1).set("/spec/suspend", true).state("SUSPENDED"), resumed.state("RESUMING"));
        Stream.of("RUNNING", "FAILING", "PENDING_RERUN")
                .forEach(state -> bench.put(resumed.submission("s1", 1).state(state)));

        assertThat(bench.put(retried.state("SUBMITTED"), retried.state("COMPLETED"))
                        .outcomes())
                .containsExactly("succeeded");
    }

    @Test
    void shouldTakeALongApacheNamesIdFromItsPods() {
        String name = "n".repeat(45);
        bench.put(pod("driver", 1).label("spark.operator/spark-app-name", name).label("spark-app-selector", "hashed"));
        bench.put(APACHE.named(name).text("/status/currentState/currentStateSummary", "ResourceReleased"));
        assertThat(bench.records(Topic.COMPLETIONS)
                        .get(0)
                        .get("sparkApplicationId")
                        .asText())
                .isEqualTo("hashed");
    }

    @Test
    void shouldLetTheBatchSchedulerBeatARolesOwn() {
        bench.put(spark("job", 1)
                .text("/spec/batchScheduler", "yunikorn")
                .text("/spec/driver/schedulerName", "default-scheduler")
                .submission("s1", 1)
                .text("/status/sparkApplicationId", "spark-1")
                .state("COMPLETED"));
        assertThat(bench.records(Topic.COMPLETIONS)
                        .get(0)
                        .get("yunikornApplicationId")
                        .asText())
                .isEqualTo("spark-1");
    }

    @Test
    void shouldCountAttemptsFromOneThoughNoneWasSubmitted() {
        bench.put(spark("job", 1)
                .submission("s3", 3)
                .set("/status/executionAttempts", 0)
                .state("FAILED"));
        assertThat(bench.records(Topic.COMPLETIONS).get(0).get("attempt").asInt())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"248,10,true", "248,10,false", "253,8,true", "243,9,true"})
    void shouldKeepADeploymentWholeThoughItsReplicaSetsNameIsCut(int length, int hashLength, boolean podFirst) {
        String name = "d".repeat(length);
        String hash = "b".repeat(hashLength);
        Kube pod = pod("p", 1)
                .label("pod-template-hash", hash)
                .ownedBy("apps/v1", "ReplicaSet", name.substring(0, 252 - hashLength) + "-" + hash);
        Kube deployment = Kube.deployment("web", 1).named(name);

        bench.put(podFirst ? pod : deployment, podFirst ? deployment : pod);

        assertThat(bench.table(Topic.APPLICATIONS)).hasSize(1);
        assertThat(bench.application(deployment).at("/held/pods").asInt()).isOne();
    }
}
