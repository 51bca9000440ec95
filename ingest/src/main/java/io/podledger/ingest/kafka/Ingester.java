package io.podledger.ingest.kafka;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.ingest.EventWriter;
import io.podledger.ingest.Feed;
import io.podledger.ingest.Mirror;
import io.podledger.ingest.Poller;
import io.podledger.kafka.internal.Partitioner;
import io.podledger.model.Failure;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Source;
import io.podledger.model.sample.Sampling;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one cluster's feed. Each term begins with a claim, which fences whoever published before, and with
 * snapshots. It ends when a send fails, the backlog overflows, or a newer ingester claims the cluster.
 */
public final class Ingester implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ingester.class);
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration STUCK_AFTER = Duration.ofMinutes(2);

    /**
     * Where to publish.
     *
     * @param client properties for every Kafka client
     */
    public record Settings(
            Map<String, Object> client,
            String prefix,
            int partitions,
            String cluster,
            String teamLabel,
            Sampling.Mode metrics,
            Duration metricsInterval) {}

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
    private final Sampler sampler;
    private final Thread thread = new Thread(this::run, "podledger-publisher");
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Source source;

    private volatile Role role = Role.CLAIMING;
    private volatile long turnedAtNanos = System.nanoTime();
    private long epoch = Long.MAX_VALUE;
    private long renewedAtNanos;

    /** Throws a Failure if another cluster already has the name. */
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
                settings.teamLabel);
        this.leases = new LeaseReader(settings.client, settings.prefix, settings.cluster, own.ingester());
        try {
            leases.catchUp();
            this.source = following(own, leases.identity());
        } catch (RuntimeException e) {
            leases.close();
            throw e;
        }
        this.mirror = new Mirror(feed.clock(clock, leases.identity() == null), Mirror.DEFAULT_CAPACITY);
        Poller poller = feed.metrics(mirror)
                .map(found -> new Poller(settings.cluster, mirror, found, feed.namespaces(), settings.metrics))
                .orElseGet(() -> new Poller(
                        settings.cluster, mirror, (namespace, each) -> Sampling.State.OFF, null, Sampling.Mode.OFF));
        this.sampler = new Sampler(settings, poller, meters);
        Gauge.builder("podledger.ingest.publishing", () -> role == Role.PUBLISHING ? 1 : 0)
                .tag("cluster", settings.cluster)
                .register(meters);
    }

    private Source following(Source own, @Nullable Source earlier) {
        if (earlier == null) {
            return own;
        } else if (own.conflictsWith(earlier)) {
            throw Failure.badInput("the name " + settings.cluster + " belongs to another cluster (" + describe(earlier)
                    + ") than this one (" + describe(own) + "): choose another with --cluster");
        } else if (own.partitions() != earlier.partitions()) {
            throw Failure.badInput(Topic.EVENTS.named(settings.prefix) + " has " + own.partitions()
                    + " partitions, but the books were opened on " + earlier.partitions()
                    + ", and that count is permanent");
        }
        return own.after(earlier);
    }

    private static String describe(Source source) {
        return source.clusterUid() == null
                ? source.origin().name().toLowerCase(Locale.ROOT)
                : "kube-system UID " + source.clusterUid();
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
            LOG.warn("Publishing broke off, and will start over with a full sync: {}", Failure.rootMessage(e));
            var unused = closing.await(1, TimeUnit.SECONDS);
        }
    }

    private void awaitTurn() {
        leases.catchUp();
        while (isOpen() && leases.isWinnerAlive(epoch)) {
            role = Role.STANDING_BY;
            leases.poll(TICK);
        }
        leases.forget();
    }

    private void serveTerm() throws InterruptedException {
        try (var producer = new EventProducer(settings.client, settings.prefix, metrics)) {
            epoch = producer.claim(new Event.Claim(settings.cluster, mirror.now(), id()));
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
            while (isOpen() && !leases.hasFenced(epoch)) {
                mirror.take(TICK).forEach(writer::write);
                producer.check();
                renew(producer);
                leases.poll(Duration.ZERO);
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
