package io.podledger.ingest.demo;

import static java.util.Objects.requireNonNull;

import io.podledger.ingest.Feed;
import io.podledger.ingest.MetricsSource;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Scope;
import io.podledger.kafka.Daemons;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lives through the simulated cluster's last days at once, and then runs it in real time. */
public final class DemoFeed implements Feed {
    private static final Duration PAST = Duration.ofDays(3);
    private static final Duration LIVELY = Duration.ofMinutes(2);
    private static final Duration BETWEEN_POLLS = Duration.ofHours(4);
    private static final Duration OUTAGE_AGO = Duration.ofHours(9);
    private static final Duration OUTAGE = Duration.ofMinutes(40);

    private record Running(SimulatedCluster cluster, Consumer<Throwable> onFatal) {}

    private final long seed;
    private final ScheduledExecutorService thread = Daemons.named("demo", 1);
    private InstantSource real = InstantSource.fixed(Instant.EPOCH);
    private volatile boolean inThePast;
    private volatile @Nullable Running running;

    public DemoFeed(long seed) {
        this.seed = seed;
    }

    @Override
    public Source.Origin origin() {
        return Source.Origin.SIMULATED;
    }

    @Override
    public InstantSource clock(InstantSource real, boolean booksAreNew) {
        this.real = real;
        inThePast = booksAreNew;
        return () -> inThePast && running != null ? running.cluster.now() : real.instant();
    }

    @Override
    public void start(Mirror mirror, Consumer<Throwable> onFatal) {
        Map<GroupKind, Scope> scopes = mirror.local();
        Instant now = mirror.now();
        var cluster = new SimulatedCluster(seed, now.minus(inThePast ? PAST : LIVELY), now.minus(LIVELY), scopes);
        running = new Running(cluster, onFatal);
        scopes.values().forEach(Scope::beginList);
        Population.populate(cluster);
        cluster.runUntil(inThePast ? cluster.now() : now);
        scopes.values().forEach(Scope::endList);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    public void catchUp(Runnable poll) {
        Running started = requireNonNull(running);
        SimulatedCluster cluster = started.cluster;
        if (inThePast) {
            Instant now = cluster.now().plus(PAST);
            for (Instant time = now.minus(BETWEEN_POLLS);
                    time.isAfter(cluster.now());
                    time = time.minus(BETWEEN_POLLS)) {
                cluster.at(time, poll);
            }
            cluster.outage(now.minus(OUTAGE_AGO), OUTAGE);
            cluster.runUntil(now);
            inThePast = false;
        }
        Runnable live = Daemons.guarded(() -> cluster.runUntil(real.instant()), started.onFatal);
        live.run();
        thread.scheduleWithFixedDelay(live, 200, 200, TimeUnit.MILLISECONDS);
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
