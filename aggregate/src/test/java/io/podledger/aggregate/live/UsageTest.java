package io.podledger.aggregate.live;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UsageTest {
    private final Bench bench = new Bench().start(namespace("ns"));

    @Test
    void shouldChargeOnlyPodsThatHaveNotEnded() {
        bench.put(pod("a", 1), pod("b", 4).phase("Succeeded"), pod("c", 2).phase("Failed"));
        assertThat(bench.namespace().get("held")).hasToString("{\"pods\":1,\"requests.millicpu\":1000}");
    }

    @Test
    void shouldPlaceOnlyWhatIsBoundToANode() {
        bench.put(pod("a", 1).phase("Pending"), pod("b", 4).text("/spec/nodeName", "n1"));
        assertThat(bench.millicpu("held")).isEqualTo(5000);
        assertThat(bench.millicpu("placed")).isEqualTo(4000);
    }

    @Test
    void shouldReleaseAPodThatOverstaysItsDeletionWithNoFurtherEvent() {
        bench.put(pod("a", 1)
                .text("/metadata/deletionTimestamp", bench.now)
                .set("/metadata/deletionGracePeriodSeconds", 30));
        assertThat(bench.after(29).beat().millicpu("held")).isEqualTo(1000);
        assertThat(bench.after(1).beat().millicpu("held")).isEqualTo(1000);
        assertThat(bench.after(1).beat().millicpu("held")).isZero();
        assertThat(bench.namespace().get("changedAt").asText()).isEqualTo("2026-03-01T00:00:30Z");
    }

    @Test
    void shouldCommitAJobBeforeItsPodsExistAndNeverTwice() {
        bench.put(spark("one", 4), spark("two", 4));
        assertThat(List.of(bench.millicpu("held"), bench.millicpu("committed"))).containsExactly(0L, 10_000L);
        bench.put(pod("a", 5).ofSpark("one"), pod("b", 5).ofSpark("two"));
        assertThat(List.of(bench.millicpu("held"), bench.millicpu("committed"))).containsExactly(10_000L, 10_000L);
        assertThat(bench.put(pod("c", 2).ofSpark("one")).millicpu("committed")).isEqualTo(12_000);
    }

    @Test
    void shouldShowASchedulesRunBesideTheCommitments() {
        Kube schedule = Kube.of("sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication", "nightly")
                .set("/spec/template", "{executor: {instances: 2}}");
        bench.put(
                schedule, pod("a", 1).ofSpark("nightly-1").label("sparkoperator.k8s.io/scheduled-app-name", "nightly"));
        assertThat(List.of(bench.millicpu("recurring"), bench.millicpu("committed")))
                .containsExactly(3000L, 1000L);
        assertThat(bench.table(Topic.APPLICATIONS)
                        .get("c/ns/SparkApplication.sparkoperator.k8s.io/nightly-1")
                        .at("/parent/name")
                        .asText())
                .isEqualTo("nightly");
        assertThat(bench.put(schedule.set("/spec/suspend", true)).millicpu("recurring"))
                .isZero();
    }

    @Test
    void shouldMoveARelabelledPodAndLeaveATombstone() {
        bench.put(pod("a", 1).ofSpark("one"));
        int totals = bench.records(Topic.NAMESPACES).size();
        bench.put(pod("a", 1).ofSpark("two"));
        assertThat(bench.table(Topic.APPLICATIONS)).containsOnlyKeys("c/ns/SparkApplication.sparkoperator.k8s.io/two");
        assertThat(bench.records(Topic.NAMESPACES)).hasSize(totals);
    }

    @Test
    void shouldKeepANamespaceUntilItsLastObjectGoes() {
        bench.put(pod("a", 1)).delete(namespace("ns"));
        assertThat(bench.millicpu("held")).isEqualTo(1000);
        assertThat(bench.delete(pod("a", 1)).table(Topic.NAMESPACES)).isEmpty();
    }

    @Test
    void shouldCapAnAbsurdSumAndRecoverFromIt() {
        bench.put(pod("a", "9e18"), pod("b", "9e18"), pod("c", 1));
        assertThat(bench.millicpu("held")).isEqualTo(Amount.CAP.longValueExact());
        assertThat(bench.namespace().path("capped").asBoolean()).isTrue();
        assertThat(bench.delete(pod("a", 0), pod("b", 0)).millicpu("held")).isEqualTo(1000);
        assertThat(bench.namespace().has("capped")).isFalse();
    }

    @Test
    void shouldFlagOneBadApplicationAndCountTheRest() {
        Kube bad = spark("bad", 1).set("/spec/executor/cores", "two");
        bench.put(spark("one", 1), bad, spark("three", 1), pod("p", 7).ofSpark("bad"))
                .put(bad);
        assertThat(bench.millicpu("declared")).isEqualTo(4000);
        assertThat(bench.millicpu("committed")).isEqualTo(11_000);
        assertThat(bench.namespace().get("unreadable").asInt()).isEqualTo(1);
        assertThat(bench.records(Topic.REJECTED)).singleElement().satisfies(rejection -> {
            assertThat(rejection.get("name").asText()).isEqualTo("bad");
            assertThat(rejection.get("field").asText()).isEqualTo("spec.executor.cores");
        });
    }

    @Test
    void shouldKeepChargingAPodThatBecomesUnreadable() {
        bench.put(pod("a", 2)).after(1).start(namespace("ns"), pod("a", "lots"));
        assertThat(bench.millicpu("held")).isEqualTo(2000);
        assertThat(bench.status().unreadable()).isEqualTo(1);
        assertThat(bench.put(pod("a", 3)).status().unreadable()).isZero();
    }

    @Test
    void shouldFlagATenantThatInventsNamesWithoutEndAndStaySmall() {
        for (int i = 0; i < 40; i++) {
            int first = i * 500;
            String invented = IntStream.range(first, first + 500)
                    .mapToObj(n -> "example.com/r" + n + ": 1")
                    .collect(Collectors.joining(", "));
            bench.put(pod("p" + i, 1)
                            .set("/spec/containers", "[{name: c, resources: {limits: {cpu: 1, " + invented + "}}}]")
                            .text("/spec/priorityClassName", "class" + i))
                    .after(1);
        }
        assertThat(bench.millicpu("held")).isEqualTo(40_000);
        assertThat(bench.namespace().get("held")).hasSize(3 + 64);
        assertThat(bench.namespace().get("unreadable").asInt()).isEqualTo(40);
        assertThat(bench.storedValues().values()).allMatch(entry -> Json.write(entry).length < 50_000);

        IntStream.range(0, 40).forEach(i -> bench.delete(pod("p" + i, 1)));
        assertThat(bench.namespace().get("held")).isEmpty();
    }

    @Test
    void shouldNeverTurnItsClockBack() {
        bench.after(10).beat().after(-60).put(pod("a", 1));
        assertThat(bench.namespace().get("changedAt").asText()).isEqualTo("2026-03-01T00:00:10Z");
    }
}
