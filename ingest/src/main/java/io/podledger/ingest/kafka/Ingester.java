package io.podledger.ingest.kafka;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.ingest.EventWriter;
import io.podledger.ingest.Feed;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.MirrorChange;
import io.podledger.ingest.Poller;
import io.podledger.kafka.Partitioner;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Sampling;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one cluster's feed. Each term begins with a claim, which fences whoever published before, and with
 * snapshots. It ends when a send is refused, the backlog overflows, or a newer ingester claims the cluster.
 */
public final class Ingester implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ingester.class);
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration STUCK_AFTER = Duration.ofMinutes(2);

    /** Between two batches of changes. Each costs a request, a fetch and a commit, and an event that is alone in one hardly compresses. */
    private static final Duration GATHERING = Duration.ofMillis(150);

    /** So many are worth a batch of their own. */
    private static final int FULL_BATCH = 500;

    /**
     * Where to publish.
     *
     * @param client properties for every Kafka client
     * @param changesSettings it may take over from an ingester that has other settings
     */
    public record Settings(
            Map<String, Object> client,
            String prefix,
            int partitions,
            String cluster,
            String teamLabel,
            Sampling.Mode metrics,
            Duration metricsInterval,
            List<String> keepLabels,
            List<String> nodeLabels,
            boolean changesSettings) {}

    public enum Role {
        CLAIMING,
        PUBLISHING,
        STANDING_BY
    }

    private final Settings settings;
    private final Feed feed;
    private final Mirror mirror;
    private final PublishMetrics metrics;
    private final Consumer<Throwable> onFatal;
    private final LeaseReader leases;
    private final ClusterIdentity identity;
    private final Sampler sampler;
    private final Thread thread = new Thread(this::run, "podledger-publisher");
    private final CountDownLatch closing = new CountDownLatch(1);
    private volatile Source source;
    private volatile @Nullable EventProducer current;
    private volatile @Nullable String brokeOff;
    private volatile List<String> outdatedIn = List.of();
    private boolean heldUp;

    private volatile Role role = Role.CLAIMING;
    private volatile long turnedAtNanos = System.nanoTime();
    private long epoch = Long.MAX_VALUE;
    private long renewedAtNanos;

    /** Throws a Failure if another cluster has the name, this one has another, or its ingester is running with other settings. */
    public Ingester(
            Settings settings, Feed feed, InstantSource clock, MeterRegistry meters, Consumer<Throwable> onFatal) {
        this.settings = settings;
        this.feed = feed;

        this.metrics = new PublishMetrics(meters, settings.cluster);
        this.onFatal = onFatal;
        var own = new Source(
                UUID.randomUUID().toString().substring(0, 8),
                feed.origin(),
                feed.clusterUid(),
                settings.partitions,
                feed.namespaces(),
                settings.teamLabel,
                settings.keepLabels,
                feed.declaredKinds(),
                settings.nodeLabels,
                true);
        this.leases = new LeaseReader(settings.client, settings.prefix, settings.cluster, own.ingester());
        this.identity = new ClusterIdentity(settings, leases);
        try {
            leases.catchUp();
            this.source = identity.following(own, leases.identity());
            List<String> unlike = identity.optionsUnlikeTheLeases(source);
            if (!settings.changesSettings && !unlike.isEmpty() && leases.hearsAnother(clock.instant())) {
                throw Failure.badInput("the running ingester of cluster " + settings.cluster + " has another "
                        + String.join(" and ", unlike)
                        + ": give this one the same, or --change-settings to take over with its own");
            }
        } catch (RuntimeException e) {
            leases.close();
            throw e;
        }
        this.mirror =
                new Mirror(feed.clock(clock, leases.identity() == null), Mirror.DEFAULT_CAPACITY, settings.nodeLabels);
        Poller poller = feed.metrics(mirror)
                .map(found -> new Poller(settings.cluster, mirror, found, feed.namespaces(), settings.metrics))
                .orElseGet(() -> new Poller(
                        settings.cluster, mirror, (namespace, each) -> Sampling.State.OFF, null, Sampling.Mode.OFF));
        this.sampler = new Sampler(settings, poller, meters);
        Gauge.builder("podledger.ingest.publishing", () -> role == Role.PUBLISHING ? 1 : 0)
                .tag("cluster", settings.cluster)
                .register(meters);
    }

    public void start() {
        feed.start(mirror, onFatal);
        thread.start();
        sampler.start(feed, () -> role == Role.PUBLISHING, onFatal);
    }

    /** This ingester's name in markers. */
    public String id() {
        return source.ingester();
    }

    public Role role() {
        return role;
    }

    /** What is amiss, whether or not it can still publish. */
    public List<String> problems() {
        EventProducer producer = current;
        Stream<String> ofKafka = producer != null && producer.isHeldUp()
                ? Stream.of("Kafka is taking none of ingest's events, which wait for it")
                : Stream.ofNullable(brokeOff);
        Stream<String> ofSettings = role == Role.STANDING_BY && !outdatedIn.isEmpty()
                ? Stream.of("this ingester stands by with another " + String.join(" and ", outdatedIn)
                        + " than the one that publishes")
                : Stream.empty();
        return Stream.of(ofKafka, ofSettings, feed.problems().stream(), skipped().stream())
                .flatMap(some -> some)
                .toList();
    }

    /** What its feed has had to pass over, of which the log has no trace. */
    public Optional<String> skipped() {
        return feed.skipped();
    }

    /** Why nothing that it publishes is of use. */
    public Optional<String> whyUseless() {
        EventProducer producer = current;
        return producer != null && producer.isHeldUp() ? Optional.of("ingest is not publishing") : feed.whyUseless();
    }

    public boolean isAlive() {
        return thread.isAlive() && System.nanoTime() - turnedAtNanos < STUCK_AFTER.toNanos();
    }

    private void run() {
        try (leases) {
            while (isOpen()) {
                attemptTerm();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            onFatal.accept(e);
        }
    }

    private void attemptTerm() throws InterruptedException {
        try {
            awaitTurn();
            if (isOpen()) {
                serveTerm();
            }
        } catch (KafkaException | Mirror.Overflow e) {
            mirror.pause();
            role = Role.CLAIMING;
            metrics.restarted(e instanceof KafkaException ? "send" : "overflow");
            String why = "publishing broke off, and will start over with a full sync: " + Failure.rootMessage(e);
            if (brokeOff == null && isOpen()) {
                LOG.warn("Ingest's {}", why);
            }
            brokeOff = why;
            var unused = closing.await(1, TimeUnit.SECONDS);
        } finally {
            current = null;
        }
    }

    private void awaitTurn() throws InterruptedException {
        if (epoch == Long.MAX_VALUE && leases.areLost()) {
            // The log's epochs may be above any that a claim can get here, and the ledger takes a lower one only after
            // a silence.
            LOG.info(
                    "The log has no leases, as after a move; waiting out its last ingester: seconds={}",
                    Event.MAX_SILENCE.toSeconds());
            var unused = closing.await(Event.MAX_SILENCE.plusSeconds(1).toMillis(), TimeUnit.MILLISECONDS);
        }
        leases.catchUp();
        while (isOpen() && leases.isWinnerAlive(epoch)) {
            outdatedIn = identity.optionsUnlikeTheLeases(source);
            role = Role.STANDING_BY;
            brokeOff = null;
            leases.poll(TICK);
            if (!leases.isWinnerAlive(epoch)) {
                // Its silence may be Kafka's.
                leases.catchUp();
            }
        }
        leases.forget();
    }

    private void serveTerm() throws InterruptedException {
        try (var producer = EventProducer.patient(settings.client, settings.prefix, metrics, this::waitForKafka)) {
            current = producer;
            epoch = leases.epochOf(producer.claim(new Event.EpochClaim(settings.cluster, mirror.now(), id())));
            // The lease goes before any marker: an ingester must never be fenced without a way to learn of it.
            producer.leaseAndWait(new Lease(settings.cluster, epoch, source, false));
            renewedAtNanos = System.nanoTime();
            var writer = new EventWriter(
                    settings.cluster,
                    epoch,
                    source,
                    key -> Partitioner.partitionOf(key, settings.partitions),
                    (partition, event) -> {
                        renew(producer);
                        producer.send(partition, event);
                    });
            LOG.info("Publishing: cluster={} epoch={}", settings.cluster, epoch);
            mirror.resume();
            role = Role.PUBLISHING;
            brokeOff = null;
            while (isOpen() && !leases.hasFenced(epoch)) {
                if (learnsIdentity()) {
                    mirror.pause();
                    return;
                }
                noteWhetherHeldUp();
                List<MirrorChange> batch = mirror.take(TICK);
                long takenNanos = System.nanoTime();
                batch.forEach(writer::write);
                producer.check();
                producer.requireProgress();
                renew(producer);
                leases.poll(Duration.ZERO);
                if (!batch.isEmpty() && batch.size() < FULL_BATCH) {
                    var unused =
                            closing.await(takenNanos + GATHERING.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
                }
            }
            if (isOpen()) {
                LOG.warn("A newer ingester has taken over; standing by: cluster={}", settings.cluster);
                metrics.restarted("fenced");
            } else {
                mirror.drain().forEach(writer::write);
                producer.lease(new Lease(settings.cluster, epoch, source, true));
            }
            mirror.pause();
        }
    }

    /** kube-system could not be read at the start, and now has been. Throws a Failure if the name is another cluster's. */
    private boolean learnsIdentity() {
        String uid = feed.clusterUid();
        if (uid == null || uid.equals(source.clusterUid())) {
            return false;
        }
        source = identity.following(source.ofCluster(uid), source);
        return true;
    }

    private void waitForKafka() {
        if (!isOpen()) {
            throw new KafkaException("ingest is stopping");
        }
        noteWhetherHeldUp();
        mirror.keepQueuing();
    }

    private void noteWhetherHeldUp() {
        boolean was = heldUp;
        heldUp = requireNonNull(current).isHeldUp();
        if (heldUp && !was) {
            LOG.warn(
                    "Kafka is taking no events; they are kept, up to {} beyond the producer's buffer",
                    Mirror.DEFAULT_CAPACITY);
        } else if (was && !heldUp) {
            LOG.info("Kafka is taking events again");
        }
    }

    private void renew(EventProducer producer) {
        if (System.nanoTime() - renewedAtNanos > Event.HEARTBEAT_INTERVAL.toNanos()) {
            renewedAtNanos = System.nanoTime();
            producer.lease(new Lease(settings.cluster, epoch, source, false));
        }
    }

    private boolean isOpen() {
        turnedAtNanos = System.nanoTime();
        return closing.getCount() > 0;
    }

    @Override
    public void close() {
        sampler.close();
        feed.close();
        closing.countDown();
        try {
            thread.join(10_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
