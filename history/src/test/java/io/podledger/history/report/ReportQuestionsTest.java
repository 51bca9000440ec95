package io.podledger.history.report;

import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.history.Bills;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.history.runs.RunSummaries;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportQuestionsTest {
    private final Bench bench = new Bench()
            .start(
                    Kube.pod("a", 1).label("team", "ads"),
                    Kube.pod("b", 4).label("team", "ml"),
                    Kube.pod("c", 2).label("team", "ml"))
            .live(60);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   adz       | the nearest: ads
   ML        | the nearest: ml
   ads,ml    | only one can be asked about
   x' OR '=  | there is no team
   """)
    void shouldNameTheNearestOfATeamThatIsNotOnRecord(String team, String message) {
        assertThatThrownBy(() -> Bills.of(bench, null, null).report(START, null, team, false, Report.GroupBy.NAMESPACE))
                .hasMessageContaining(message);
    }

    @Test
    void shouldGiveZeroForATeamThatWasOnlyIdle() {
        Instant since = bench.delete(Kube.pod("a", 1)).now;

        assertThat(Bills.of(bench.live(10), null, null)
                        .report(since, null, "ads", false, Report.GroupBy.NAMESPACE)
                        .items())
                .isEmpty();
    }

    @Test
    void shouldNotTakeATimeBeforeTheRecordsForOneWithNoRuns() {
        var before = new CompletionQueries.Filter(
                null, null, null, null, START.minusSeconds(90), null, START.minusSeconds(30));

        assertThatThrownBy(() -> new CompletionQueries(Pasts.of(bench))
                        .completions("c", before, CompletionQueries.View.ALL, Paging.ALL))
                .hasMessageContaining("begin at 2026-03-01T00:00:00Z");
    }

    @Test
    void shouldLeaveOutAClusterThatWasAddedAfterTheWindow() {
        var source =
                new Source("b", Source.Origin.KUBERNETES, "uid-2", 1, null, "team", List.of(), List.of(), null, true);
        bench.send(new Event.SyncStart("later", 1, bench.now, source, GroupKind.POD, 1, null))
                .send(new Event.SyncEnd("later", 1, bench.now, source, GroupKind.POD, 1, 0));
        bench.send(new Event.Heartbeat("later", 1, bench.now, source, Map.of(GroupKind.POD, KindStatus.LIVE), null));

        Report report = ReportQueries.report(
                Pasts.of(bench), Pasts.request(START, START.plusSeconds(30), Report.GroupBy.TEAM, Basis.HELD));

        assertThat(report.partial()).isFalse();
        assertThat(report.coverage()).extracting(Report.Coverage::cluster).containsExactly("c");
    }

    @Test
    void shouldReportOnTheOthersWhileANewClusterCannotSync() {
        var source =
                new Source("b", Source.Origin.KUBERNETES, "uid-2", 1, null, "team", List.of(), List.of(), null, true);
        bench.send(new Event.Heartbeat(
                "new",
                1,
                bench.now,
                source,
                Map.of(GroupKind.POD, KindStatus.stale(KindStatus.Reason.FORBIDDEN, null)),
                null));

        Report report = Pasts.report(bench, Report.GroupBy.TEAM, Basis.HELD);

        assertThat(report.total().resourceSeconds()).containsEntry(Amount.CPU, "420000");
        assertThat(report.partial()).isTrue();
        assertThat(report.notes())
                .containsExactly("cluster new has not finished its first sync, and has no records yet");
        assertThatThrownBy(() -> Pasts.of(bench).of("new", null)).isInstanceOf(Failure.class);

        Report earlier = ReportQueries.report(
                Pasts.of(bench), Pasts.request(START, START.plusSeconds(30), Report.GroupBy.TEAM, Basis.HELD));
        assertThat(earlier.partial()).as("its records can only begin later").isFalse();
        assertThat(earlier.notes()).isEqualTo(report.notes());

        var all = new CompletionQueries.Filter(null, null, null, null, null, null, null);
        assertThat(new CompletionQueries(Pasts.of(bench))
                        .completions(null, all, CompletionQueries.View.ALL, Paging.ALL)
                        .notes())
                .isEqualTo(report.notes());
        assertThat(RunSummaries.of(Pasts.of(bench), null, all, RunSummaries.GroupBy.TEAM)
                        .value()
                        .notes())
                .isEqualTo(report.notes());
    }

    @Test
    void shouldLeaveOutAClusterThatWasRetiredBeforeTheWindowAndAskNoLabelsOfIt() {
        var kept = new Source(
                "b", Source.Origin.KUBERNETES, "uid-2", 1, null, "team", List.of("project"), List.of(), null, true);
        bench.send(new Event.Heartbeat("c", 9, Instant.EPOCH, bench.source.sentBy(Lease.FORGET), Map.of(), null))
                .send(new Event.SyncStart("next", 1, bench.now, kept, GroupKind.POD, 1, null))
                .send(new Event.SyncEnd("next", 1, bench.now, kept, GroupKind.POD, 1, 0));
        Instant since = bench.now;
        for (int i = 0; i < 3; i++) {
            bench.send(new Event.Heartbeat("next", 1, bench.now, kept, Map.of(GroupKind.POD, KindStatus.LIVE), null))
                    .after(10);
        }

        assertThat(ReportQueries.report(Pasts.of(bench), Pasts.request(since, null, Report.GroupBy.TEAM, Basis.HELD))
                        .coverage())
                .extracting(Report.Coverage::cluster)
                .containsExactly("next");
        assertThat(runsOfAProject(since).page().items()).isEmpty();
        assertThatThrownBy(() -> runsOfAProject(START)).hasMessageContaining("--keep-labels");
    }

    private CompletionQueries.CompletionPage runsOfAProject(Instant since) {
        var filter = new CompletionQueries.Filter(
                null, null, null, null, since, Selection.parse(null, "project=search"), null);
        return new CompletionQueries(Pasts.of(bench)).completions(null, filter, CompletionQueries.View.ALL, Paging.ALL);
    }

    @Test
    void shouldPickTheLargestRowsAndTotalAll() {
        var top = ReportQueries.stream(
                Pasts.of(bench),
                Pasts.request(START, null, Report.GroupBy.APPLICATION, Basis.HELD),
                new Report.Top(2, Report.Order.CPU));

        assertThat(top.items()).toIterable().map(row -> row.owner().name()).containsExactly("b", "c");
        assertThat(top.head().rows()).isEqualTo(3);
        assertThat(top.head().total().resourceSeconds()).containsEntry(Amount.CPU, "420000");
    }
}
