package io.podledger.aggregate.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What one tenant does must not stop the books, or reach another's. */
class LimitsTest {
    private final Bench bench = new Bench();

    @Test
    void shouldFlagQuotasBeyondWhatARecordCanHoldAndThenNotVouchForAFit() {
        Kube[] quotas = IntStream.range(0, 400)
                .mapToObj(
                        i -> Kube.of("v1", "ResourceQuota", "q" + i)
                                .set(
                                        "/spec/hard",
                                        "{pods: 9, requests.cpu: 9, requests.memory: 9Gi, limits.cpu: 9, limits.memory: 9Gi, services: 9}"))
                .toArray(Kube[]::new);
        bench.start(quotas);
        int followed = bench.namespace().get("quotas").size();
        assertThat(followed).isBetween(100, 200);
        assertThat(bench.namespace().get("unreadable").asInt()).isEqualTo(400 - followed);
        assertThat(Json.tree(new FitQueries(bench.router())
                                .fit(Bench.NS, List.of(Kube.pod("p", 1).read())))
                        .get("verdict")
                        .asText())
                .isEqualTo("cannot_tell");

        bench.delete(Arrays.copyOfRange(quotas, 1, 400));
        assertThat(bench.namespace().get("quotas")).hasSize(1);
        assertThat(bench.namespace().has("unreadable")).isFalse();
    }

    @Test
    void shouldComeBackExactlyFromAbsurdRequestsAndSamples() {
        Kube[] absurd = IntStream.range(0, 3)
                .mapToObj(i -> Kube.pod("big" + i, "'1e30'").using("1e30", "1e30"))
                .toArray(Kube[]::new);
        bench.start(Kube.pod("small", "1m"), Kube.pod("p", 2).in("other"))
                .put(absurd)
                .poll(absurd)
                .live(60);
        assertThat(bench.namespace().get("capped").asBoolean()).isTrue();
        assertThat(bench.records(Topic.RECOMMENDATIONS))
                .allMatch(record -> record.at("/saving/requests.millicpu")
                                .bigIntegerValue()
                                .abs()
                                .compareTo(Amount.CAP)
                        <= 0);
        assertThat(bench.table(Topic.NAMESPACES).get("c/other").get("held"))
                .hasToString("{\"pods\":1,\"requests.millicpu\":2000}");
        assertThat(bench.delete(absurd).millicpu("held")).isOne();
    }
}
