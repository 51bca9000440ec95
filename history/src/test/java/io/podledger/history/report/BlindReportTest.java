package io.podledger.history.report;

import static io.podledger.aggregate.Bench.START;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Correction;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class BlindReportTest {
    private static final Kube JOB = Kube.of("batch/v1", "Job", "job").created(0);
    private static final Kube WORKER =
            pod("worker", 64).ownedBy("batch/v1", "Job", "job").created(0);
    private static final Kube DONE = JOB.set(
                    "/status/conditions",
                    "[{type: Complete, status: 'True', lastTransitionTime: '" + START.plusSeconds(21) + "'}]")
            .text("/status/completionTime", START.plusSeconds(21));

    private final Bench bench = new Bench().start(namespace("ns"));

    @Test
    void shouldAnnounceTheCorrectionAndMarkTheRowsThatWereBlind() {
        bench.put(JOB, WORKER)
                .live(16)
                .after(140)
                .start(
                        namespace("ns"),
                        DONE,
                        WORKER.ended(21),
                        pod("brief", 1).created(50).ended(60));

        var correction = new Correction(Correction.Cause.GAP, START.plusSeconds(21), bench.now, bench.now, null, null);
        Report report = Pasts.report(bench, Report.GroupBy.APPLICATION, Basis.HELD);
        assertThat(report.coverage().get(0).corrections()).containsExactly(correction);
        assertThat(bench.status().corrections()).containsExactly(correction);
        assertThat(bench.table(Topic.HEARTBEATS).get("c/").get("lastCorrection"))
                .isEqualTo(Json.tree(correction));
        assertThat(report.items())
                .extracting(row -> row.owner().name() + " " + row.blindShare())
                .containsExactlyInAnyOrder("brief 1", "job 0.897436");
        assertThat(report.blindShare()).hasToString("0.897436");
        Instant back = bench.now;
        bench.put(pod("after", 1)).live(10);
        assertThat(ReportQueries.report(
                                Pasts.of(bench), Pasts.request(back, null, Report.GroupBy.APPLICATION, Basis.HELD))
                        .items())
                .extracting(Report.Item::blindShare)
                .containsExactly(BigDecimal.ZERO);
    }

    @Test
    void shouldSayThatSumsWereRepaired() {
        bench.put(pod("p", 1))
                .live(10)
                .restartWith(Collections.singletonMap("S/c/ns/p/Pod/pod/p.", null))
                .live(10)
                .start(namespace("ns"), pod("p", 1))
                .beat();

        Instant repaired = bench.now;
        Report report = Pasts.report(bench.live(10), Report.GroupBy.TEAM, Basis.HELD);

        assertThat(report.notes()).anyMatch(note -> note.contains("were repaired at " + repaired));
        assertThat(report.total().resourceSeconds()).containsEntry(Amount.PODS, "30");
    }
}
