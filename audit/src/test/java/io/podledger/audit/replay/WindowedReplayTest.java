package io.podledger.audit.replay;

import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.Logs;
import io.podledger.audit.archive.Archive;
import io.podledger.audit.archive.ExtractScope;
import io.podledger.audit.archive.Provenance;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.history.report.PodEvidence;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.model.amount.Amount;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four days of two namespaces, with a snapshot on each, and an outage on the last. */
class WindowedReplayTest {
    private static final long DAY = 86_400;
    private static final Instant SINCE = START.plusSeconds(3 * DAY + 7200);
    private static final Instant UNTIL = SINCE.plusSeconds(600);
    private static final Kube WEB = Kube.deployment("web", 1).label("team", "red");
    private static final Kube STEADY = Kube.pod("steady", 2).placed(0).ofDeployment("web");
    private static final Kube SECRET = Kube.pod("secret", 8).in("other");
    private static final Kube BRIEF = Kube.pod("brief", 1).label("team", "green");
    private static final Bench BENCH = play();

    private static Bench play() {
        Kube early = Kube.pod("early", 4);
        Kube[] lasting = {WEB, STEADY, SECRET, Kube.node("hidden", 4, "plain")};
        var bench = new Bench().start(lasting);
        for (int day = 0; day < 3; day++) {
            bench.after(DAY).start(lasting);
        }
        bench.put(early)
                .live(60)
                .delete(early)
                .live(7140 + 10)
                .put(BRIEF)
                .live(20)
                .put(WEB.label("team", "blue"))
                .live(3)
                .after(3)
                .put(SECRET.label("a", "b"))
                .after(100);
        return bench.start(WEB.label("team", "blue"), STEADY).live(900);
    }

    @Test
    void shouldGiveTheAnswersOfTheWholeLogFromAPartOfIt() {
        Replay.Result whole = Pasts.closedLater(Replay.run(Logs.of(BENCH, 0), LedgerConfig.REPLAY, null, UNTIL));
        Replay.Result part = Pasts.closedLater(WindowedReplay.run(
                Logs.of(BENCH, 0), LedgerConfig.REPLAY, new WindowedReplay.Window(null, List.of("ns"), SINCE, UNTIL)));

        assertThat(report(part)).isEqualTo(report(whole));
        assertThat(report(part).blindShare()).isPositive();
        assertThat(BENCH.log
                        .get((int) part.provenance().partitions().get(0).from())
                        .valueText())
                .contains("2026-03-03T00:00:00Z");
    }

    @Test
    void shouldLookFurtherBackWhereNoSnapshotIsNear() {
        Bench bench = new Bench().start(STEADY).after(3 * DAY).beat().live(9000);

        Replay.Result done = Pasts.closedLater(WindowedReplay.run(
                Logs.of(bench, 0), LedgerConfig.REPLAY, new WindowedReplay.Window(null, null, SINCE, UNTIL)));

        assertThat(report(done).total().resourceSeconds()).containsEntry(Amount.CPU, "1200000");
    }

    @Test
    void shouldExtractOneNamespacesWindowAndNothingElse(@TempDir Path folder) {
        var scope = new ExtractScope(null, List.of("ns"), SINCE, UNTIL);
        Path file = folder.resolve("extract");
        Provenance written = Export.toFile(Extract.of(Logs.of(BENCH, 0), scope), file, scope);
        Archive extract = Archive.open(file, fraction -> {});
        var text = new StringBuilder();
        extract.read(entry -> text.append(entry.keyText()).append(entry.valueText()), partition -> true);

        Replay.Result replayed = Pasts.closedLater(
                WindowedReplay.run(extract, LedgerConfig.REPLAY, new WindowedReplay.Window(null, null, SINCE, UNTIL)));

        assertThat(text).contains("steady", "brief").doesNotContain("other", "secret", "hidden", "early");
        assertThat(report(replayed))
                .isEqualTo(report(Pasts.closedLater(Replay.run(Logs.of(BENCH, 0), LedgerConfig.REPLAY, null, UNTIL))));
        assertThat(replayed.provenance().sha256()).isEqualTo(written.sha256());
        assertThat(extract.scope()).contains(scope);
    }

    @Test
    void shouldShowWhatStandsBehindEachPod() {
        Replay.Result replayed = Pasts.closedLater(Replay.run(Logs.of(BENCH, 0), LedgerConfig.REPLAY, null, UNTIL));
        Map<String, PodEvidence> pods = report(replayed).items().stream()
                .collect(Collectors.toMap(row -> row.owner().pod(), Report.Item::evidence));

        assertThat(pods.get("steady"))
                .extracting("request", "from", "to", "teamFrom")
                .containsExactly(
                        Amount.of(Amount.CPU, 2000).plus(Amount.ONE_POD), SINCE, UNTIL, List.of("Deployment/web"));
        assertThat(pods.get("brief"))
                .extracting("from", "to", "teamFrom")
                .containsExactly(SINCE.plusSeconds(10), SINCE.plusSeconds(136), List.of("pod"));
        assertThat(pods.get("brief").offsets())
                .map(offset -> BENCH.log.get(offset.intValue()).valueText())
                .satisfiesExactly(
                        first -> assertThat(first).contains("\"seen\"", "brief"),
                        last -> assertThat(last).contains("syncEnd"));
    }

    private static Report report(Replay.Result replayed) {
        return ReportQueries.report(
                Pasts.of(replayed.router(), replayed),
                new Report.Request(
                        null,
                        "ns",
                        SINCE,
                        UNTIL,
                        null,
                        ZoneOffset.UTC,
                        Report.GroupBy.POD,
                        Basis.HELD,
                        List.of(),
                        null,
                        false,
                        null,
                        null,
                        false,
                        List.of(),
                        Map.of(),
                        null));
    }
}
