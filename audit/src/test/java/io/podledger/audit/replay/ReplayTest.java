package io.podledger.audit.replay;

import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.past.PastQueries;
import io.podledger.aggregate.query.report.Report;
import io.podledger.aggregate.query.report.ReportQueries;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.Logs;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final Place TOTALS = new Place(Topic.NAMESPACES, 0, "c/ns");

    private final Bench bench = new Bench()
            .start(
                    pod("a", 1).label("cost", "x"),
                    pod("early", 2),
                    spark("job", 1).state("RUNNING"));
    private int head;

    /** One run spans the snapshot, and another lies wholly after it. */
    @BeforeEach
    void live() {
        head = bench.live(40).log.size();
        bench.put(pod("early", 2).phase("Succeeded"), pod("d", 4).ofSpark("job"))
                .live(40);
        Kube[] all = {
            pod("a", 1).label("cost", "x"),
            pod("early", 2).phase("Succeeded"),
            spark("job", 1).state("RUNNING"),
            pod("d", 4).ofSpark("job")
        };
        Kinds.ALL.forEach(kind -> bench.list(kind.groupKind(), 0, all));
        bench.live(20)
                .put(spark("job", 1).state("COMPLETED"), pod("late", 8))
                .live(20)
                .delete(pod("late", 8))
                .beat();
    }

    @Test
    void shouldGiveTheRightHoldingsFromTheNextSnapshotOnceTheHeadIsGone() {
        QueryRouter router = Replay.run(Logs.of(bench, head), LedgerConfig.DEFAULT, null, null)
                .router();
        assertThat(new PastQueries(router, Bench.START.plusSeconds(110))
                        .namespace(Bench.NS)
                        .value()
                        .figures()
                        .held()
                        .get(Amount.CPU))
                .isEqualTo(13_000);
        assertThatThrownBy(() -> new PastQueries(router, Bench.START.plusSeconds(70)).namespace(Bench.NS))
                .hasMessageContaining("begin at 2026-03-01T00:01:20Z");

        Verification.Result result = Verification.of(topics(), Logs.of(bench, head));
        assertThat(result.differences()).isEmpty();
        assertThat(result.notVerifiable()).isEqualTo(2);
    }

    @Test
    void shouldNameTheSameInputAsTheLogGrows() {
        Instant at = Bench.START.plusSeconds(10);
        Provenance first = Replay.run(Logs.of(bench, 0), LedgerConfig.only(at, at, null, false), null, at)
                .provenance();
        assertThat(Replay.run(Logs.of(bench.live(100), 0), LedgerConfig.only(at, at, null, false), null, at)
                        .provenance())
                .isEqualTo(first);
        assertThat(Replay.run(Logs.of(bench, 0), LedgerConfig.NO_HISTORY, null, null)
                        .provenance()
                        .sha256())
                .isNotEqualTo(first.sha256());
    }

    @Test
    void shouldGroupByAnyLabel() {
        QueryRouter router = Replay.run(
                        Logs.of(bench, 0), LedgerConfig.only(Bench.START, bench.now, "cost", false), null, null)
                .router();
        var request = new Report.Request(
                null,
                null,
                Bench.START,
                Bench.START.plusSeconds(10),
                null,
                ZoneOffset.UTC,
                Report.GroupBy.TEAM,
                Balance.Basis.HELD,
                List.of(),
                null,
                false,
                null);
        assertThat(ReportQueries.report(router, request).items())
                .extracting(
                        row -> row.owner().team(),
                        row -> row.consumption().resourceSeconds().get(Amount.CPU))
                .containsExactly(tuple("x", "10000"), tuple(null, "20000"));
    }

    @Test
    void shouldVerifyTopicsThatTheLogHasMovedOnFrom() {
        LiveTopics earlier = topics();
        bench.put(pod("new", 1)).delete(pod("a", 1));
        assertThat(Verification.of(earlier, Logs.of(bench, 0)).verified()).isTrue();
        assertThat(Verification.of(topics(), Logs.of(bench, 0)).verified()).isTrue();
    }

    @Test
    void shouldNameEachKindOfDifference() {
        assertDiffers(live -> ((ObjectNode) live.tables().get(TOTALS).get("held")).put(Amount.CPU, 1), "held is");
        assertDiffers(
                live -> live.tables()
                        .put(TOTALS, bench.records(Topic.NAMESPACES).get(0)),
                "position is");
        assertDiffers(live -> live.tables().remove(TOTALS), "it is missing");
        assertDiffers(
                live -> live.tables()
                        .put(
                                new Place(Topic.NAMESPACES, 0, "c/ghost"),
                                live.tables().get(TOTALS)),
                "no such record");
        assertDiffers(
                live -> ((ObjectNode) live.tables().get(TOTALS).get("position")).put("offset", 9999),
                "no event at offset 9999");
        assertDiffers(live -> live.completions().add(live.completions().get(0)), "announced twice");
        assertDiffers(live -> live.completions().remove(0), "never announced");
        assertDiffers(live -> ((ObjectNode) live.completions().get(0).value()).put("outcome", "failed"), "outcome is");
    }

    private void assertDiffers(Consumer<LiveTopics> spoil, String what) {
        LiveTopics live = topics();
        spoil.accept(live);
        Verification.Result result = Verification.of(live, Logs.of(bench, 0));
        assertThat(result.verified()).isFalse();
        assertThat(result.differences())
                .anyMatch(difference -> difference.what().contains(what));
    }

    private LiveTopics topics() {
        var tables = new HashMap<Place, JsonNode>();
        Stream.of(Topic.NAMESPACES, Topic.APPLICATIONS)
                .forEach(topic -> bench.table(topic)
                        .forEach((key, value) -> tables.put(new Place(topic, 0, key), value.deepCopy())));
        var completions = new ArrayList<LiveTopics.Published>();
        bench.published.stream()
                .filter(record -> record.topic() == Topic.COMPLETIONS)
                .forEach(record -> completions.add(new LiveTopics.Published(
                        new Place(Topic.COMPLETIONS, 0, record.key()),
                        record.value().deepCopy())));
        return new LiveTopics(
                Map.of(0, LiveTopics.offsetOf(bench.table(Topic.HEARTBEATS).get("c/"))), tables, completions);
    }
}
