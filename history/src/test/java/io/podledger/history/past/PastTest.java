package io.podledger.history.past;

import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.Pasts;
import io.podledger.history.report.Report;
import io.podledger.history.report.Report.GroupBy;
import io.podledger.history.report.ReportQueries;
import io.podledger.history.table.Sql;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.Source;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastTest {
    private static final long HOUR = 3600;
    private static final long DAY = 24 * HOUR;

    private final Bench bench = new Bench().start(namespace("ns"));

    @Test
    void shouldKeepTwoLifetimesOfOneNameApart() {
        bench.after(12 * HOUR)
                .put(pod("p", 1).uid("one"))
                .after(5 * HOUR)
                .delete(pod("p", 1).uid("one"));
        bench.after(2 * HOUR)
                .put(pod("p", 1).uid("two"))
                .after(3 * HOUR)
                .delete(pod("p", 1).uid("two"), namespace("ns"));
        assertThat(report(0, null, GroupBy.NAMESPACE).total().coreHours()).isEqualTo("8");
        assertThat(Stream.of(12 * HOUR - 1, 12 * HOUR, 17 * HOUR - 1, 17 * HOUR, 18 * HOUR)
                        .map(this::millicpuAt))
                .containsExactly(0, 1000, 1000, 0, 0);
    }

    @Test
    void shouldCountANineSecondPodExactly() {
        bench.after(1).put(pod("p", 4)).after(9).delete(pod("p", 4)).live(30);
        assertThat(report(0, null, GroupBy.APPLICATION).items())
                .singleElement()
                .satisfies(
                        row -> assertThat(row.consumption().resourceSeconds()).containsEntry(Amount.CPU, "36000"));
        assertThat(HistoryQueries.history(Pasts.of(bench), Bench.NS, null, null, 2)
                        .value()
                        .items())
                .extracting(point ->
                        point.held().getOrDefault(Amount.CPU, BigDecimal.ZERO).intValue())
                .containsExactly(1800, 0);
    }

    @Test
    void shouldCutWhatLastsAtEachMidnightAndPublishNothingElseOfIt() {
        bench.put(pod("p", 1));
        IntStream.range(0, 6 * 24).forEach(hour -> bench.after(HOUR).beat());

        assertThat(report(0, null, GroupBy.NAMESPACE).total().coreHours()).isEqualTo("144");
        assertThat(bench.published)
                .filteredOn(record -> record.key().startsWith("c/ns/pod/"))
                .hasSize(1 + 2 * 5);
    }

    @Test
    void shouldGiveAMeanOfLessThanOneGpu() {
        Kube trainer = pod("p", 1).set("/spec/containers", "[{name: c, resources: {limits: {nvidia.com/gpu: 1}}}]");
        bench.put(trainer).live(16).delete(trainer).live(84);

        assertThat(HistoryQueries.history(Pasts.of(bench), Bench.NS, null, null, 1)
                        .value()
                        .items()
                        .get(0)
                        .held()
                        .get("requests.nvidia.com/gpu"))
                .hasToString("0.16");
    }

    @Test
    void shouldLetAnAbsurdAmountSpoilNoNeighbour() {
        bench.put(
                        pod("p", 1).set("/spec/containers", "[{name: c, resources: {requests: {cpu: 1e29}}}]"),
                        pod("q", "1m"))
                .live(1);

        assertThat(report(0, null, GroupBy.APPLICATION).items())
                .map(row -> row.consumption().resourceSeconds().get(Amount.CPU))
                .containsExactly("1" + "0".repeat(32), "1");
    }

    @Test
    void shouldStayExactFarBeyondWhatALongHolds() {
        bench.put(pod("p", 1)
                        .set("/spec/containers", "[{name: c, resources: {requests: {memory: '5497558138880001'}}}]"))
                .after(99 * DAY + 1)
                .beat();
        assertThat(report(0, null, GroupBy.CLUSTER).total().resourceSeconds())
                .containsEntry(
                        Amount.MEMORY,
                        new BigInteger("5497558138880001")
                                .multiply(BigInteger.valueOf(99 * DAY + 1))
                                .toString());
    }

    @ParameterizedTest
    @CsvSource({"Europe/Berlin,23", "Australia/Lord_Howe,24.5", "Asia/Kathmandu,24"})
    void shouldAddHoursUpToDaysAndDaysToMonthsWhenTheClocksChange(ZoneId zone, BigDecimal oddDay) {
        bench.put(pod("p", 1)).after(70 * DAY).beat();
        Function<TimeRange.Step, List<Report.Item>> rows =
                step -> ReportQueries.report(Pasts.of(bench), request(0, null, step, zone, GroupBy.NAMESPACE))
                        .items();
        assertThat(rows.apply(TimeRange.Step.DAY))
                .extracting(row -> row.consumption().coreHours())
                .contains(oddDay);
        for (Report.Item month : rows.apply(TimeRange.Step.MONTH)) {
            for (TimeRange.Step step : List.of(TimeRange.Step.DAY, TimeRange.Step.HOUR)) {
                assertThat(rows.apply(step).stream()
                                .filter(row -> row.range().within(month.range()).equals(row.range()))
                                .map(PastTest::seconds)
                                .reduce(BigDecimal::add))
                        .contains(seconds(month));
            }
        }
    }

    @Test
    void shouldSayHowMuchFallsInBlindIntervals() {
        bench.put(pod("p", 1)).live(60).after(HOUR).start(namespace("ns")).live(60);
        Report report = report(0, null, GroupBy.NAMESPACE);
        assertThat(report.coverage().get(0).blindIntervals())
                .extracting(BlindTime.Period::since, BlindTime.Period::until)
                .containsExactly(tuple(time(60), time(60 + HOUR)));
        assertThat(report.blindTotal().coreHours()).isEqualTo("1");
        assertThat(Stream.of(59L, 60L, 60 + HOUR)
                        .map(second -> new PastQueries(Pasts.of(bench), time(second))
                                .namespace(Bench.NS)
                                .value()
                                .blind()))
                .containsExactly(false, true, false);
    }

    @Test
    void shouldNeverAnswerZeroForWhatIsNotKnown() {
        bench.put(pod("p", 1)).live(60);
        assertThatThrownBy(() -> millicpuAt(-1)).hasMessageContaining("begin at 2026-03-01T00:00:00Z");
        assertThatThrownBy(() -> millicpuAt(61)).hasMessageContaining("known only up to");
        assertThatThrownBy(() -> report(-20, -10L, GroupBy.NAMESPACE)).hasMessageStartingWith("nothing is known");
        assertThatThrownBy(() -> report(100, null, GroupBy.NAMESPACE)).hasMessageContaining("known only up to");
        assertThatThrownBy(() -> HistoryQueries.history(Pasts.of(bench), Bench.NS, time(-20), time(-10), 5))
                .hasMessageContaining("begin at");
        assertThatThrownBy(() -> HistoryQueries.history(Pasts.of(bench), Bench.NS, time(100), null, 5))
                .hasMessageContaining("known only up to");
        assertThat(report(-10, 100L, GroupBy.NAMESPACE).notes()).hasSize(2);
        assertThat(report(0, 60L, GroupBy.NAMESPACE).partial()).isFalse();
    }

    @Test
    void shouldNotTakeATimeWhenANamespaceWasLeftOutForZero() {
        Source everything = bench.source;
        bench.put(pod("p", 1)).live(60).source = new Source(
                "b", everything.origin(), null, 1, List.of("other"), "team", List.of(), List.of(), null, true);
        bench.start().live(60).source = everything;
        bench.start(pod("p", 1)).live(60);
        assertThat(List.of(millicpuAt(59), millicpuAt(120))).containsOnly(1000);
        assertThatThrownBy(() -> millicpuAt(90)).hasMessageContaining("was not watched");
        assertThat(report(0, null, GroupBy.NAMESPACE).notes())
                .singleElement()
                .asString()
                .contains("namespaces watched in cluster c changed");
        assertThat(report(120, null, GroupBy.NAMESPACE).partial()).isFalse();
        assertThat(HistoryQueries.history(Pasts.of(bench), Bench.NS, null, null, 3)
                        .value()
                        .items())
                .extracting(point -> point.range().since())
                .containsExactly(time(0), time(120));
    }

    @Test
    void shouldExpireByTheLogsTimeAndPointToReplay() {
        bench.put(pod("stays", 1));
        var sizes = new ArrayList<Integer>();
        for (int day = 0; day < 530; day++) {
            bench.put(pod("p" + day, 2))
                    .after(HOUR)
                    .delete(pod("p" + day, 2))
                    .after(DAY - HOUR)
                    .beat();
            sizes.add(((MemoryStore) bench.store()).entries().size());
        }

        // The ids of announced runs are forgotten every 32 days.
        assertThat(sizes.subList(498, 530)).isEqualTo(sizes.subList(466, 498));
        assertThatThrownBy(() -> millicpuAt(130 * DAY - 1)).hasMessageContaining("`podledger replay`");
        assertThat(millicpuAt(130 * DAY)).isEqualTo(3000);
        assertThat(report(130 * DAY, null, GroupBy.APPLICATION).total().coreHours())
                .isEqualTo("10400");
        assertThat(Pasts.of(bench)
                        .session()
                        .list(Sql.of("SELECT count(*) FROM spans WHERE name <> 'stays'"), row -> row.getInt(1)))
                .containsExactly(400);
    }

    @Test
    void shouldLetGoOfMoreSpansThanOneEventMayRemove() {
        Kube[] pods = IntStream.range(0, Event.SWEEP_STEP + 100)
                .mapToObj(i -> pod("p" + i, 1).ownedBy("batch/v1", "Job", "wide"))
                .toArray(Kube[]::new);
        bench.put(pods).after(HOUR).delete(pods).after(DAY);

        assertThat(IntStream.range(0, 200)
                        .map(beat -> bench.live(20)
                                .store()
                                .rows(StoreKeys.spans(Bench.CLUSTER))
                                .size())
                        .distinct()
                        .toArray())
                .hasSize(3)
                .endsWith(0);
        assertThat(report(0, null, GroupBy.APPLICATION).total().coreHours()).isEqualTo(String.valueOf(pods.length));
    }

    @Test
    void shouldStopARetiredClusterAccruingAndKeepItsPast() {
        bench.put(pod("p", 1)).after(HOUR).beat().after(30 * DAY);
        bench.send(new Event.Heartbeat(Bench.CLUSTER, ++bench.epoch, Instant.EPOCH, bench.source, Map.of(), null));
        Report report = report(0, 20 * DAY, GroupBy.CLUSTER);
        assertThat(report.total().coreHours()).isEqualTo("1");
        assertThat(report.partial()).isFalse();
        assertThat(bench.table(Topic.NAMESPACES)).isEmpty();
        assertThat(bench.outcomes()).isEmpty();
    }

    private static BigDecimal seconds(Report.Item row) {
        return new BigDecimal(row.consumption().resourceSeconds().get(Amount.CPU));
    }

    private int millicpuAt(long second) {
        return new PastQueries(Pasts.of(bench), time(second))
                .namespace(Bench.NS)
                .value()
                .figures()
                .held()
                .get(Amount.CPU)
                .intValueExact();
    }

    private Report report(long since, Long until, GroupBy groupBy) {
        return ReportQueries.report(Pasts.of(bench), request(since, until, null, ZoneOffset.UTC, groupBy));
    }

    private static Report.Request request(long since, Long until, TimeRange.Step step, ZoneId zone, GroupBy groupBy) {
        return new Report.Request(
                null,
                null,
                time(since),
                until == null ? null : time(until),
                step,
                zone,
                groupBy,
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
    }

    private static Instant time(long second) {
        return Bench.START.plusSeconds(second);
    }
}
