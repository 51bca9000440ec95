package io.podledger.aggregate.advice;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.advice.RecommendationQueries;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Sampling;
import io.podledger.model.output.Recommendation;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecommenderTest {
    private static final String WEB = "c/ns/Deployment.apps/web";

    private final Bench bench = new Bench();
    private final Kube pod = Kube.pod("a", 2).ofDeployment("web").using("500m", "512Mi");

    @Test
    void shouldRecommendWithNoVpaAndSayWhatStandsBehindIt() {
        bench.start(Kube.deployment("web", 1), pod);
        IntStream.rangeClosed(0, 1440).forEach(minute -> bench.poll(pod).after(60));
        JsonNode main = record(WEB).at("/containers/0");
        assertThat(main.get("target")).hasToString("{\"requests.memory\":628694953,\"requests.millicpu\":587}");
        assertThat(main.get("upperBound")).hasToString("{\"requests.memory\":1257389906,\"requests.millicpu\":1174}");
        assertThat(main.at("/history/days").asDouble()).isOne();
        assertThat(record(WEB).get("saving"))
                .hasToString("{\"requests.memory\":-628694953,\"requests.millicpu\":1413}");
        assertThat(record(WEB).has("writeback")).isFalse();
    }

    @Test
    void shouldPublishNothingNewForASampleThatIsPolledTwice() {
        Kube same = pod.text("/timestamp", bench.now);
        bench.start(Kube.deployment("web", 1), Kube.vpa("v", "web"), pod)
                .poll(same)
                .after(30)
                .poll(same);
        assertThat(bench.records(Topic.RECOMMENDATIONS))
                .singleElement()
                .matches(record -> record.at("/containers/0/history/samples").asLong() == 1);
    }

    @Test
    void shouldRankByWhatWouldBeSavedAcrossPages() {
        Kube[] pods = {
            pod, Kube.pod("big", 9).using(1, "1Gi"), Kube.pod("starved", "10m").using(4, "1Mi")
        };
        bench.start(pods).poll(pods);
        var queries = new RecommendationQueries(bench.router());
        Page<Recommendation> first = queries.ranked("c", null, ScaledResource.CPU, new Paging(2, null));
        assertThat(first.items()).extracting(Recommendation::name).containsExactly("big", "web");
        assertThat(queries.ranked("c", null, ScaledResource.CPU, Paging.parse("2", first.next()))
                        .items())
                .extracting(Recommendation::name)
                .containsExactly("starved");
        assertThat(queries.ranked("c", "ns", ScaledResource.MEMORY, new Paging(9, null))
                        .items())
                .extracting(Recommendation::name)
                .containsExactly("starved", "web", "big");
    }

    @Test
    void shouldLetARenamedContainersRecommendationAndCheckpointGo() {
        Kube renamed = Kube.pod("b", 2)
                .ofDeployment("web")
                .set("/spec/containers", "[{name: server}]")
                .using("1", "1Gi");
        bench.start(Kube.deployment("web", 1), Kube.vpa("v", "web"), pod).poll(pod);
        bench.put(Kube.deployment("web", 1).set("/spec/template/spec/containers", "[{name: server}]"), renamed)
                .after(10)
                .poll(pod, renamed);
        assertThat(record(WEB).at("/writeback/0/checkpoints").fieldNames())
                .toIterable()
                .containsExactly("main", "server");

        bench.delete(pod).after(10).poll(renamed);
        assertThat(record(WEB).get("containers").findValuesAsText("name")).containsExactly("server");
        assertThat(record(WEB).at("/writeback/0/checkpoints").fieldNames())
                .toIterable()
                .containsExactly("server");
    }

    @Test
    void shouldApplyThePolicyAndLeaveOutInitContainers() {
        Kube three = pod.set("/spec/containers", "[{name: main}, {name: proxy}, {name: setup}]")
                .using("500m", "512Mi")
                .set("/spec/containers", "[{name: main}, {name: proxy}]")
                .set("/spec/initContainers", "[{name: setup, restartPolicy: Always}]");
        Kube vpa = Kube.vpa("v", "web")
                .set(
                        "/spec/resourcePolicy/containerPolicies",
                        "[{containerName: proxy, mode: Off}, {containerName: '*', controlledResources: [cpu], maxAllowed: {cpu: 300m}}]");
        bench.start(
                        Kube.deployment("web", 1),
                        vpa,
                        Kube.vpa("theirs", "web")
                                .set("/spec/recommenders", "[]")
                                .text("/metadata/name", "w"),
                        three)
                .poll(three);
        assertThat(record(WEB).get("containers")).singleElement().satisfies(main -> {
            assertThat(main.get("target")).hasToString("{\"requests.millicpu\":300}");
            assertThat(main.get("uncappedTarget")).hasToString("{\"requests.millicpu\":587}");
        });
        assertThat(record(WEB).get("writeback"))
                .singleElement()
                .matches(advice -> advice.get("name").asText().equals("v"));
    }

    @Test
    void shouldKeepAnInjectedSidecarThroughAnOutageOfTheMetrics() {
        Kube injected =
                pod.set("/spec/containers", "[{name: main}, {name: proxy}]").using("1", "1Gi");
        bench.start(Kube.deployment("web", 1), Kube.vpa("v", "web"), injected)
                .poll(injected)
                .after(3600)
                .polled(Sampling.State.UNREACHABLE);
        assertThat(record(WEB).at("/writeback/0/containers").fieldNames())
                .toIterable()
                .containsExactly("main", "proxy");
    }

    @Test
    void shouldNotCallATargetMissingWhoseKindItMayNotRead() {
        bench.kinds.put(GroupKind.DEPLOYMENT, KindStatus.stale(KindStatus.Reason.FORBIDDEN, null));
        bench.start(Kube.vpa("v", "web"), pod).poll(pod);
        assertThat(record(WEB).has("writeback")).isFalse();
    }

    @Test
    void shouldRefuseADeploymentsReplicaSetAsATarget() {
        bench.start(
                        Kube.deployment("web", 1),
                        Kube.vpa("v", "web-7d9c6b5f48").text("/spec/targetRef/kind", "ReplicaSet"))
                .poll();
        assertThat(record("c/ns/ReplicaSet.apps/web-7d9c6b5f48")
                        .at("/writeback/0/unsupported")
                        .asText())
                .contains("Deployment.apps/web is");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'.'", "'..'", "'.a'", "'a/b c'"})
    void shouldSampleAPodWhateverItsOwnerIsCalled(String kind) {
        Kube odd = Kube.pod("p", 1).ownedBy("v1", kind, kind).using("1", "1");
        assertThat(bench.start(odd).poll(odd).table(Topic.RECOMMENDATIONS)).hasSize(1);
    }

    @Test
    void shouldTellAVpaThatItsTargetIsMissingAndThenWithdraw() {
        bench.start(Kube.vpa("v", "web")).poll();
        assertThat(record(WEB).at("/writeback/0/unsupported").asText()).isEqualTo("there is no Deployment.apps/web");
        bench.delete(Kube.vpa("v", "web")).after(30).poll();
        assertThat(bench.table(Topic.RECOMMENDATIONS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"9, LIVE", "0, RETIRED"})
    void shouldKeepNothingOfWhatIsLongGone(int days, Sampling.State state) {
        bench.start(Kube.deployment("web", 1), pod)
                .poll(pod)
                .after(days * 86_400L + 1)
                .polled(state);
        assertThat(bench.table(Topic.RECOMMENDATIONS)).isEmpty();
        assertThat(((MemoryStore) bench.samples()).entries()).containsOnlyKeys("t/c");
    }

    @Test
    void shouldLearnASchedulesRolesAcrossRunsAndFromAnExecutorThatWasNeverSampled() {
        String key = "c/ns/ScheduledSparkApplication.sparkoperator.k8s.io/etl";
        bench.start(Kube.of("sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication", "etl")
                .set("/spec/template", "{executor: {cores: 4, coreLimit: 1100m, memory: 6g, memoryOverhead: 2g}}"));
        for (String run : List.of("etl-1", "etl-2")) {
            Kube[] pods = {
                spark(run, "driver").using("100m", "512Mi"),
                spark(run, "executor").using("1", "4Gi")
            };
            bench.put(pods).poll(pods).delete(pods).after(3600).poll();
        }
        assertThat(record(key).at("/spark/runs").asLong()).isEqualTo(2);
        assertThat(record(key)
                        .at("/spark/edits")
                        .valueStream()
                        .map(edit -> edit.get("field").asText() + "="
                                + edit.get("value").asText()))
                .containsExactly(
                        "spec.template.driver.coreRequest=126m",
                        "spec.template.driver.memory=512m",
                        "spec.template.driver.memoryOverhead=384m",
                        "spec.template.executor.coreRequest=1100m",
                        "spec.template.executor.memory=3570m",
                        "spec.template.executor.memoryOverhead=1191m");
        assertThat(record(key).at("/containers/1/saving/requests.memory").asLong())
                .isEqualTo((8192L - 3570 - 1191) << 20);

        Kube killed = spark("etl-3", "executor")
                .phase("Failed")
                .set(
                        "/status/containerStatuses",
                        "[{name: spark-kubernetes-executor, state: {terminated: {reason: OOMKilled, finishedAt: '"
                                + bench.now + "'}}}]");
        bench.put(killed, killed.label("again", "yes")).delete(killed).after(30).poll();
        assertThat(record(key).at("/containers/1/history/oomKills").asLong()).isOne();
        assertThat(record(key).at("/containers/1/target/requests.memory").asLong())
                .isGreaterThan((long) (1.2 * 1.15 * (8L << 30)));
    }

    private static Kube spark(String run, String role) {
        return Kube.pod(run + "-" + role, 1)
                .ofSpark(run)
                .label("spark-role", role)
                .label("spark-app-selector", run)
                .label("sparkoperator.k8s.io/scheduled-app-name", "etl")
                .set(
                        "/spec/containers",
                        "[{name: logs}, {name: spark-kubernetes-" + role
                                + ", resources: {requests: {cpu: 4, memory: 8Gi}}}]");
    }

    private JsonNode record(String key) {
        return bench.table(Topic.RECOMMENDATIONS).get(key);
    }
}
