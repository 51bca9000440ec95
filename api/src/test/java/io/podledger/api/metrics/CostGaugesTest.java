package io.podledger.api.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.usage.Gauges;
import io.podledger.history.Bills;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CostGaugesTest {

    private static final String PRICES = "{currency: EUR, rates: [{cpu: 1}]}";

    private final Bench bench =
            new Bench().start(Kube.pod("a", 2).label("team", "ml").placed(0)).live(600);

    @Test
    void shouldGiveNoHourlyCostWhileAClusterIsSilent() {
        assertThat(points()).containsExactly("team_cost_month", "team_cost_hourly");
        var source =
                new Source("b", Source.Origin.KUBERNETES, "uid-2", 1, null, "team", List.of(), List.of(), null, true);
        var beat = Map.of(GroupKind.POD, KindStatus.LIVE);
        bench.send(new Event.SyncStart("other", 1, bench.now, source, GroupKind.POD, 1, null))
                .send(new Event.SyncEnd("other", 1, bench.now, source, GroupKind.POD, 1, 0))
                .send(new Event.Heartbeat("other", 1, bench.now, source, beat, null))
                .live(10)
                .send(new Event.Heartbeat("other", 1, bench.now, source, beat, null))
                .live(60);

        assertThat(points()).containsExactly("team_cost_month");
        bench.after(Duration.ofDays(31).toSeconds()).live(600);
        assertThat(points()).as("in the next month").containsExactly("team_cost_month");
    }

    @Test
    void shouldNotKeepAScrapeWaitingForThePast() {
        Bills bills = Bills.of(bench, PRICES, null);
        var caughtUp = new CompletableFuture<Void>();

        assertThat(new CostGauges()
                        .of(
                                bills.router(),
                                () -> caughtUp.thenApply(none -> bills.history().tables())
                                        .join()))
                .isEmpty();
    }

    private List<String> points() {
        Bills bills = Bills.of(bench, PRICES, null);
        var gauges = new CostGauges();
        // Each call waits a few seconds for them.
        return Stream.generate(() -> gauges.of(bills.router(), bills.history()))
                .limit(20)
                .filter(points -> !points.isEmpty())
                .findFirst()
                .orElseThrow()
                .stream()
                .filter(point -> point.labels().contains("ml"))
                .map(Gauges.Point::metric)
                .toList();
    }
}
