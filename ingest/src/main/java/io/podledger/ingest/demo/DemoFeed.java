package io.podledger.ingest.demo;

import io.podledger.ingest.Daemons;
import io.podledger.ingest.Feed;
import io.podledger.ingest.MetricsSource;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Scope;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs the simulated cluster in real time. */
public final class DemoFeed implements Feed {
    private final long seed;
    private final ScheduledExecutorService thread = Daemons.named("demo", 1);

    public DemoFeed(long seed) {
        this.seed = seed;
    }

    @Override
    public Source.Origin origin() {
        return Source.Origin.SIMULATED;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    public void start(Mirror mirror, Consumer<Throwable> onFatal) {
        Map<GroupKind, Scope> scopes = mirror.local();
        // Starting in the past leaves applications in every stage by now.
        var cluster = new SimulatedCluster(seed, mirror.now().minus(Duration.ofMinutes(3)), scopes);
        scopes.values().forEach(Scope::beginList);
        Population.populate(cluster);
        cluster.runUntil(mirror.now());
        scopes.values().forEach(Scope::endList);
        thread.scheduleWithFixedDelay(
                Daemons.guarded(() -> cluster.runUntil(mirror.now()), onFatal), 0, 200, TimeUnit.MILLISECONDS);
    }

    @Override
    public Optional<MetricsSource> metrics(Mirror mirror) {
        return Optional.of(new SimulatedMetrics(mirror));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
