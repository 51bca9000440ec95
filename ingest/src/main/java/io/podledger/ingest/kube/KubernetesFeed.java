package io.podledger.ingest.kube;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.ingest.Daemons;
import io.podledger.ingest.Feed;
import io.podledger.ingest.MetricsSource;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Scope;
import io.podledger.model.Failure;
import io.podledger.model.event.Source;
import io.podledger.model.read.Kind;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a cluster, with one informer for each kind, or for each kind in each namespace. */
public final class KubernetesFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(KubernetesFeed.class);

    private static final long WARN_SKEW_SECONDS = 5;

    /** The ledger's clock never goes back, so a wrong time must not get into the log. */
    private static final long MAX_SKEW_SECONDS = 120;

    private final ApiServer server;
    private final String cluster;
    private final @Nullable List<String> namespaces;
    private final InstantSource clock;
    private final MeterRegistry meters;
    private final @Nullable String clusterUid;
    private final List<Supervisor> supervisors = new ArrayList<>();
    private final ScheduledExecutorService threads = Daemons.named("watches", 1);
    private final ScheduledExecutorService clockChecks = Daemons.named("clock", 1);

    /** Throws a Failure if the API server cannot be reached, or disagrees about the time. */
    public KubernetesFeed(
            Kubeconfig kubeconfig,
            String cluster,
            @Nullable List<String> namespaces,
            InstantSource clock,
            MeterRegistry meters) {
        try {
            this.server = new ApiServer(kubeconfig.config());
        } catch (KubernetesClientException e) {
            throw Failure.badInput("the kubeconfig cannot be used: " + Failure.rootMessage(e));
        }
        this.cluster = cluster;
        this.namespaces = namespaces;
        this.clock = clock;
        this.meters = meters;
        try {
            server.clockSkew(clock).ifPresent(KubernetesFeed::requireTolerable);
            this.clusterUid = server.clusterUid();
        } catch (Failure e) {
            server.close();
            throw e;
        }
    }

    @Override
    public Source.Origin origin() {
        return Source.Origin.KUBERNETES;
    }

    @Override
    public @Nullable String clusterUid() {
        return clusterUid;
    }

    @Override
    public @Nullable List<String> namespaces() {
        return namespaces;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    public void start(Mirror mirror, Consumer<Throwable> onFatal) {
        Executor thread = task -> threads.execute(Daemons.guarded(task, onFatal));
        for (Kind kind : Kind.ALL) {
            if (namespaces == null) {
                supervise(new ApiServer.Target(kind, null), mirror, thread);
            } else {
                namespaces.forEach(namespace -> supervise(new ApiServer.Target(kind, namespace), mirror, thread));
            }
        }
        threads.scheduleWithFixedDelay(
                Daemons.guarded(() -> supervisors.forEach(Supervisor::tick), onFatal), 0, 500, TimeUnit.MILLISECONDS);
        clockChecks.scheduleWithFixedDelay(Daemons.guarded(() -> checkClock(mirror), onFatal), 0, 1, TimeUnit.MINUTES);
    }

    private void supervise(ApiServer.Target target, Mirror mirror, Executor thread) {
        Scope scope = mirror.watched(target.kind().groupKind(), target.namespace());
        supervisors.add(new Supervisor(
                server,
                target,
                scope,
                clock,
                thread,
                reason -> meters.counter(
                                "podledger.ingest.watch.errors",
                                "cluster",
                                cluster,
                                "kind",
                                target.kind().toString(),
                                "reason",
                                reason)
                        .increment()));
    }

    private void checkClock(Mirror mirror) {
        OptionalLong skew;
        try {
            skew = server.clockSkew(clock);
        } catch (Failure e) {
            // The watches report an API server that is away.
            return;
        }
        skew.ifPresent(seconds -> {
            requireTolerable(seconds);
            mirror.noteClockSkew(seconds);
            if (Math.abs(seconds) > WARN_SKEW_SECONDS) {
                LOG.warn("This machine's clock differs from the API server's: aheadSeconds={}", seconds);
            }
        });
    }

    private static void requireTolerable(long skewSeconds) {
        if (Math.abs(skewSeconds) > MAX_SKEW_SECONDS) {
            throw Failure.unavailable("this machine's clock is " + Math.abs(skewSeconds) + " s "
                    + (skewSeconds > 0 ? "ahead of" : "behind")
                    + " the API server's: set it right, since every event carries its time");
        }
    }

    @Override
    public Optional<MetricsSource> metrics(Mirror mirror) {
        return Optional.of(new MetricsApi(server));
    }

    @Override
    public void close() {
        if (!threads.isShutdown()) {
            clockChecks.shutdownNow();
            CompletableFuture.runAsync(
                            () -> {
                                threads.shutdown();
                                supervisors.forEach(Supervisor::stop);
                            },
                            threads)
                    .join();
            server.close();
        }
    }
}
