package io.podledger.ingest.kube;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.ingest.Feed;
import io.podledger.ingest.MetricsSource;
import io.podledger.ingest.Mirror;
import io.podledger.kafka.Daemons;
import io.podledger.kinds.declared.DeclaredKind;
import io.podledger.kinds.reader.Messages;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindDeclaration;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.net.HttpURLConnection;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a cluster, with one reflector for each kind, or for each kind in each namespace. */
public final class KubernetesFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(KubernetesFeed.class);
    private static final long WARN_SKEW_SECONDS = 5;

    /** With no steady time to go on from, a wrong one would get into the log. */
    private static final long MAX_SKEW_SECONDS = 120;

    private static final int TRIES_AT_THE_START = 5;
    private static final int CHECK_SECONDS = 5;
    private static final int CHECKS_BETWEEN_ROUTINE_ONES = 12;

    private final ApiServer server;
    private final String cluster;
    private final @Nullable List<String> namespaces;
    private final List<KindDeclaration> declared;
    private final Messages messages;
    private final CheckedClock clock;
    private final MeterRegistry meters;
    private final List<Reflector> reflectors = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService threads = Daemons.named("watches", 1);
    private final ScheduledExecutorService checks = Daemons.named("checks", 1);

    private volatile @Nullable String clusterUid;
    private boolean mayReadUid = true;
    private int checksMade;
    private boolean skewed;
    private Set<String> logged = Set.of();

    public KubernetesFeed(
            Kubeconfig kubeconfig,
            String cluster,
            @Nullable List<String> namespaces,
            InstantSource clock,
            MeterRegistry meters,
            List<KindDeclaration> declared,
            Messages messages) {
        this.declared = declared;
        this.messages = messages;
        this.server = new ApiServer(kubeconfig);
        this.cluster = cluster;
        this.namespaces = namespaces;
        this.meters = meters;
        try {
            long skew = server.clockSkew(clock).orElse(0);
            requireTolerable(skew);
            // Until it is known, another cluster could be published under this one's name.
            for (int tries = 1; !readUid() && tries < TRIES_AT_THE_START; tries++) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
            this.clock = new CheckedClock(clock, System::nanoTime, () -> skewOf(server, clock), skew);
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
    public List<KindDeclaration> declaredKinds() {
        return declared;
    }

    @Override
    public InstantSource clock(InstantSource real, boolean booksAreNew) {
        return clock;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    public void start(Mirror mirror, Consumer<Throwable> onFatal) {
        Executor thread = task -> threads.execute(Daemons.guarded(task, onFatal));
        var shared = new Reflector.Cluster(server, new Discovery(server, thread), clock, thread, this::countError);
        for (KindSpec<?> kind : DeclaredKind.allWith(declared)) {
            List<WatchTarget> targets = namespaces == null || Kinds.has(kind.groupKind(), Trait.CLUSTER_SCOPED)
                    ? List.of(new WatchTarget(kind, null, messages))
                    : namespaces.stream()
                            .map(namespace -> new WatchTarget(kind, namespace, messages))
                            .toList();
            var siblings = new Siblings(targets.size(), kind.groupKind().equals(GroupKind.POD));
            reflectors.addAll(targets.stream()
                    .map(target -> new Reflector(
                            shared, siblings, target, mirror.watched(kind.groupKind(), target.namespace())))
                    .toList());
        }
        threads.scheduleWithFixedDelay(
                Daemons.guarded(() -> reflectors.forEach(Reflector::tick), onFatal), 0, 500, TimeUnit.MILLISECONDS);
        threads.scheduleWithFixedDelay(Daemons.guarded(this::logProblems, onFatal), 2, 2, TimeUnit.SECONDS);
        checks.scheduleWithFixedDelay(
                Daemons.guarded(() -> check(mirror), onFatal), 0, CHECK_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public List<String> problems() {
        Stream<String> ofKinds = unfollowed().entrySet().stream()
                .map(cause -> "ingest cannot follow " + cause.getValue() + ": " + cause.getKey());
        return Stream.concat(
                        ofKinds,
                        clock.isWrong()
                                ? Stream.of("ingest's clock has leapt, and is not being followed: set it right")
                                : Stream.empty())
                .toList();
    }

    @Override
    public Optional<String> whyUseless() {
        List<Reflector> essential = reflectors.stream()
                .filter(one -> one.target().kind().groupKind().equals(GroupKind.POD))
                .toList();
        return essential.stream().allMatch(one -> one.problem().isPresent())
                ? essential.stream().findFirst().flatMap(Reflector::problem).map(why -> "ingest has no pods: " + why)
                : Optional.empty();
    }

    /** The kinds, in words, by cause. */
    private Map<String, String> unfollowed() {
        var kinds = new TreeMap<String, Set<String>>();
        reflectors.forEach(one -> one.problem()
                .ifPresent(why -> kinds.computeIfAbsent(why, cause -> new LinkedHashSet<>())
                        .add(one.target().kind().toString())));
        var words = new TreeMap<String, String>();
        kinds.forEach((why, names) -> words.put(
                why,
                names.stream().limit(3).collect(Collectors.joining(", "))
                        + (names.size() > 3 ? " and " + (names.size() - 3) + " more" : "")));
        return words;
    }

    private void logProblems() {
        Map<String, String> now = unfollowed();
        now.forEach((why, kinds) -> {
            if (!logged.contains(why)) {
                LOG.warn("Cannot follow {}: {}", kinds, why);
            }
        });
        if (now.isEmpty() && !logged.isEmpty()) {
            LOG.info("Following every kind again");
        }
        logged = now.keySet();
    }

    private void countError(WatchTarget target, KindStatus.Reason reason) {
        meters.counter(
                        "podledger.ingest.watch.errors",
                        "cluster",
                        cluster,
                        "kind",
                        target.kind().toString(),
                        "reason",
                        reason.name().toLowerCase(Locale.ROOT))
                .increment();
    }

    private void check(Mirror mirror) {
        boolean routine = checksMade++ % CHECKS_BETWEEN_ROUTINE_ONES == 0;
        if (routine || skewed || clock.isWrong()) {
            clock.check().ifPresent(seconds -> {
                mirror.noteClockSkew(seconds);
                if (Math.abs(seconds) > WARN_SKEW_SECONDS && !skewed) {
                    LOG.warn("This machine's clock differs from the API server's: aheadSeconds={}", seconds);
                }
                skewed = Math.abs(seconds) > WARN_SKEW_SECONDS;
            });
        }
        try {
            if (clusterUid == null && (routine || mayReadUid)) {
                readUid();
            }
        } catch (Failure e) {
            // The reflectors report an API server that is away.
        }
    }

    /** Returns false if asking again at once may help. */
    private boolean readUid() {
        Reply reply = server.fetch("api/v1/namespaces/kube-system");
        clusterUid = reply.isOk() ? reply.json().at("/metadata/uid").textValue() : null;
        mayReadUid = reply.code() != HttpURLConnection.HTTP_FORBIDDEN && reply.retryAfter() == null;
        return reply.isOk() || !mayReadUid;
    }

    private static OptionalLong skewOf(ApiServer server, InstantSource wall) {
        try {
            return server.clockSkew(wall);
        } catch (Failure e) {
            return OptionalLong.empty();
        }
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
            checks.shutdownNow();
            CompletableFuture.runAsync(
                            () -> {
                                threads.shutdown();
                                reflectors.forEach(Reflector::stop);
                            },
                            threads)
                    .join();
            server.close();
        }
    }
}
