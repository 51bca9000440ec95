package io.podledger.audit.replay;

import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.Logs;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.past.Past;
import io.podledger.history.past.PastQueries;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.Lease;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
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
                .live(1);
    }

    @Test
    void shouldGiveTheRightHoldingsFromTheNextSnapshotOnceTheHeadIsGone() {
        Replay.Result replayed = Pasts.closedLater(Replay.run(Logs.of(bench, head), LedgerConfig.REPLAY, null, null));
        Past past = Pasts.of(replayed.router(), replayed);
        assertThat(new PastQueries(past, Bench.START.plusSeconds(110))
                        .namespace(Bench.NS)
                        .value()
                        .figures()
                        .held()
                        .get(Amount.CPU))
                .isEqualTo(13_000);
        assertThatThrownBy(() -> new PastQueries(past, Bench.START.plusSeconds(70)).namespace(Bench.NS))
                .hasMessageContaining("begin at 2026-03-01T00:01:20Z");

        Verification.Result result = Verification.ofTopics(topics(), Logs.of(bench, head), AuditWindow.ALL);
        assertThat(result.differences()).isEmpty();
        assertThat(result.notVerifiable()).as("two runs, and two spans").isEqualTo(4);
    }

    @Test
    void shouldFindNoFalseDifferenceInALogThatWasCopiedWithoutItsHead() {
        var copy = new Bench();
        bench.log.stream().skip(head).forEach(entry -> copy.sendRaw(entry.key(), entry.value()));
        int copied = bench.log.size();
        bench.restartWith(Map.of())
                .goOnAt(copy.log.size())
                .after(1)
                .put(pod("next", 2))
                .live(20)
                .delete(pod("next", 2))
                .live(1);
        bench.log.stream().skip(copied).forEach(entry -> copy.sendRaw(entry.key(), entry.value()));

        Verification.Result result = Verification.ofTopics(topics(), Logs.of(copy, 0), AuditWindow.ALL);

        assertThat(result.differences()).isEmpty();
        assertThat(result.verified()).isTrue();
    }

    @Test
    void shouldNameAWrongRecordFromBeyondTheEndOfALogWithNoHead() {
        LiveTopics live = topics();
        ((ObjectNode) live.tables().get(TOTALS).get("position")).put("offset", 9999);
        ((ObjectNode) live.tables().get(TOTALS).get("held")).put(Amount.CPU, 1);

        assertThat(Verification.ofTopics(live, Logs.of(bench, head), AuditWindow.ALL)
                        .differences())
                .extracting(Verification.Difference::what)
                .containsExactly("the log has no event at offset 9999");
    }

    @Test
    void shouldOpenNoBooksForAClusterOfWhichItSeesOnlyThatItWasForgotten() {
        bench.send(new Event.Heartbeat("old", 9, Instant.EPOCH, bench.source.sentBy(Lease.FORGET), Map.of(), null));

        assertThat(Pasts.closedLater(Replay.run(Logs.of(bench, head), LedgerConfig.REPLAY, null, null))
                        .tables()
                        .clusters())
                .containsOnlyKeys(Bench.CLUSTER);
    }

    @Test
    void shouldNotCallBooksVerifiedThatAreNotThere() {
        assertThatThrownBy(() -> Verification.ofTopics(Logs.topicsOf(List.of()), Logs.of(bench, 0), AuditWindow.ALL))
                .hasMessageContaining("no books yet");
    }

    @Test
    void shouldNameTheSameInputAsTheLogGrows() {
        Instant at = Bench.START.plusSeconds(10);
        bench.live(60);
        Provenance first = Pasts.closedLater(Replay.run(Logs.of(bench, 0), LedgerConfig.REPLAY, null, at))
                .provenance();
        assertThat(Pasts.closedLater(Replay.run(Logs.of(bench.live(100), 0), LedgerConfig.REPLAY, null, at))
                        .provenance())
                .isEqualTo(first);
        assertThat(Pasts.closedLater(Replay.run(Logs.of(bench, 0), LedgerConfig.REPLAY, null, null))
                        .provenance()
                        .sha256())
                .isNotEqualTo(first.sha256());
    }

    @Test
    void shouldGroupByAnyLabel() {
        Replay.Result replayed =
                Pasts.closedLater(Replay.run(Logs.of(bench, 0), LedgerConfig.forReplay("cost"), null, null));
        var request = new Report.Request(
                null,
                null,
                Bench.START,
                Bench.START.plusSeconds(10),
                null,
                ZoneOffset.UTC,
                Report.GroupBy.TEAM,
                Basis.HELD,
                List.of(),
                null,
                false,
                null,
                null,
                false,
                List.of(),
                Map.of(),
                null);
        assertThat(ReportQueries.report(Pasts.of(replayed.router(), replayed), request)
                        .items())
                .extracting(
                        row -> row.owner().team(),
                        row -> row.consumption().resourceSeconds().get(Amount.CPU))
                .containsExactly(tuple("x", "10000"), tuple(null, "20000"));
    }

    @Test
    void shouldVerifyTopicsThatTheLogHasMovedOnFrom() {
        LiveTopics earlier = topics();
        bench.put(pod("new", 1)).delete(pod("a", 1));
        assertThat(Verification.ofTopics(earlier, Logs.of(bench, 0), AuditWindow.ALL)
                        .verified())
                .isTrue();
        assertThat(Verification.ofTopics(topics(), Logs.of(bench, 0), AuditWindow.ALL)
                        .verified())
                .isTrue();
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
        assertDiffers(Topic.COMPLETIONS, runs -> runs.add(runs.get(0)), "announced twice");
        assertDiffers(Topic.COMPLETIONS, runs -> runs.remove(0), "never announced");
        assertDiffers(
                Topic.COMPLETIONS, runs -> ((ObjectNode) runs.get(0).value()).put("outcome", "failed"), "outcome is");
        assertDiffers(Topic.SPANS, spans -> spans.removeIf(span -> span.key().contains("/late/")), "it is missing");
        assertDiffers(
                Topic.SPANS,
                spans -> spans.removeIf(
                        span -> span.key().contains("/late/") && span.value().has("until")),
                "until is");
        assertDiffers(
                Topic.SPANS,
                spans -> spans.stream()
                        .filter(span -> span.key().contains("/late/"))
                        .forEach(span -> ((ObjectNode) span.value()).put("team", "x")),
                "team is");
        assertDiffers(
                Topic.SPANS,
                spans -> spans.add(new Bench.Published(Topic.SPANS, "c/ns/pod/ghost/1", Json.tree("boo"))),
                "no such record");
        assertDiffers(Topic.SPANS, spans -> spans.remove(spans.size() - 1), "its last watermark is at offset");
    }

    @Test
    void shouldNameADayThatTwoSpansCount() {
        bench.after(86_400).live(3800);

        assertDiffers(
                Topic.SPANS,
                spans -> spans.removeIf(
                        span -> span.key().contains("/pod/a/") && span.value().has("until")),
                "two spans count that time");
    }

    @Test
    void shouldVerifyOnlyItsWindow() {
        LiveTopics spoiled =
                topics(Topic.SPANS, spans -> spans.removeIf(span -> span.key().contains("/late/")));
        Function<AuditWindow, Verification.Result> verify =
                window -> Verification.ofTopics(spoiled, Logs.of(bench, 0), window);

        assertThat(verify.apply(new AuditWindow(null, Bench.START.plusSeconds(100)))
                        .verified())
                .isTrue();
        assertThat(verify.apply(new AuditWindow(Bench.START.plusSeconds(100), Bench.START.plusSeconds(101)))
                        .differences())
                .extracting(Verification.Difference::topic)
                .containsExactly(Topic.SPANS);
    }

    private void assertDiffers(Topic topic, Consumer<List<Bench.Published>> spoil, String what) {
        assertDiffers(topics(topic, spoil), what);
    }

    private void assertDiffers(Consumer<LiveTopics> spoil, String what) {
        LiveTopics live = topics();
        spoil.accept(live);
        assertDiffers(live, what);
    }

    private void assertDiffers(LiveTopics live, String what) {
        Verification.Result result = Verification.ofTopics(live, Logs.of(bench, 0), AuditWindow.ALL);
        assertThat(result.verified()).isFalse();
        assertThat(result.differences())
                .anyMatch(difference -> difference.what().contains(what));
    }

    private LiveTopics topics() {
        return Logs.topicsOf(bench.published);
    }

    private LiveTopics topics(Topic topic, Consumer<List<Bench.Published>> spoil) {
        var records = new ArrayList<>(bench.published.stream()
                .filter(record -> record.topic() == topic)
                .map(record -> new Bench.Published(
                        topic,
                        record.key(),
                        record.value() == null ? null : record.value().deepCopy()))
                .toList());
        spoil.accept(records);
        return Logs.topicsOf(Stream.concat(
                        records.stream(), bench.published.stream().filter(record -> record.topic() != topic))
                .toList());
    }
}
