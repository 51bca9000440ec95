package io.podledger.history.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.history.Pasts;
import io.podledger.history.past.Basis;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.MeanUse;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PeaksAndUseTest {
    @Test
    void shouldGiveEachRowItsOwnPeakAndTheTotalNotTheirSum() {
        Kube first = Kube.pod("first", 4).label("team", "ml");
        Kube beside = Kube.pod("beside", 1).label("team", "ml");
        Kube next = Kube.pod("next", 3).label("team", "ads");
        var bench = new Bench()
                .start(first)
                .live(10)
                .put(beside)
                .live(10)
                .put(next)
                .delete(first)
                .live(10);

        Report report = ReportQueries.report(
                Pasts.of(bench),
                new Report.Request(
                        null,
                        null,
                        Bench.START,
                        null,
                        null,
                        ZoneOffset.UTC,
                        Report.GroupBy.TEAM,
                        Basis.HELD,
                        List.of(),
                        null,
                        false,
                        null,
                        null,
                        true,
                        List.of(),
                        Map.of(),
                        null));

        assertThat(report.items())
                .map(row -> row.owner().team() + " " + row.peak().get(Amount.CPU))
                .containsExactly("ads 3000", "ml 5000");
        assertThat(report.peak().get(Amount.CPU)).isEqualTo(5000);
    }

    @Test
    void shouldShowUseBesidePlacedAndKeepItOutOfEveryOtherFigure() {
        Kube sampled = Kube.pod("sampled", 4).label("team", "ml").placed(0);
        var bench = new Bench()
                .start(sampled, Kube.pod("missed", 2).label("team", "ads").placed(0))
                .live(100);
        Report before = Pasts.report(bench, Report.GroupBy.TEAM, Basis.COMMITTED);
        Map<String, Object> stored = bench.storedValues();
        bench.send(new Event.Used(
                Bench.CLUSTER,
                bench.epoch,
                bench.now,
                "ns",
                List.of(
                        new MeanUse(
                                "sampled",
                                AppRef.of(GroupKind.POD, "sampled"),
                                Bench.START.plusSeconds(20),
                                bench.now,
                                500_000_000,
                                1024),
                        new MeanUse("unknown", AppRef.of(GroupKind.POD, "unknown"), Bench.START, bench.now, 1, 1))));

        assertThat(ReportQueries.stream(
                                Pasts.of(bench),
                                Pasts.request(Bench.START, null, Report.GroupBy.TEAM, Basis.USED),
                                new Report.Top(1, Report.Order.CPU))
                        .items())
                .toIterable()
                .containsExactly(Pasts.report(bench, Report.GroupBy.TEAM, Basis.USED)
                        .items()
                        .get(1));
        assertThat(Pasts.report(bench, Report.GroupBy.TEAM, Basis.USED).items())
                .map(row -> row.owner().team() + " " + row.consumption().resourceSeconds() + " of "
                        + row.sampled().placed().resourceSeconds().get(Amount.CPU) + " "
                        + row.sampled().sampledShare().doubleValue())
                .containsExactly(
                        "ads {} of 200000 0.0", "ml {requests.memory=81920, requests.millicpu=40000} of 400000 0.8");
        assertThat(Pasts.report(bench, Report.GroupBy.TEAM, Basis.COMMITTED)).isEqualTo(before);
        assertThat(bench.storedValues()).hasSameSizeAs(stored);
    }
}
