package io.podledger.ingest.kafka;

import io.podledger.kafka.CatchUp;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the leases of the other ingesters of a cluster. One thread only. */
final class LeaseReader implements AutoCloseable {
    /** How long a standby waits for a winner that has stopped renewing its lease. */
    private static final Duration TAKEOVER_AFTER = Event.HEARTBEAT_INTERVAL.multipliedBy(3);

    private static final Logger LOG = LoggerFactory.getLogger(LeaseReader.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final KafkaConsumer<String, byte[]> consumer;
    private final TopicPartition partition;
    private final TopicPartition claims;
    private final String cluster;
    private final String self;
    private final ClusterNames names = new ClusterNames();
    private @Nullable Source identity;
    private @Nullable Lease strongest;
    private @Nullable Failure newer;
    private long heardAtNanos;
    private boolean unheard;
    private long leasesRead;
    private long highestEpoch = -1;
    private Instant renewedAt = Instant.EPOCH;

    LeaseReader(Map<String, Object> client, String prefix, String cluster, String self) {
        var config = new HashMap<>(client);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        this.consumer = new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
        this.partition = new TopicPartition(Topic.INGESTERS.named(prefix), 0);
        this.claims = new TopicPartition(Topic.EVENTS.named(prefix), 0);
        this.cluster = cluster;
        this.self = self;
        consumer.assign(List.of(partition));
    }

    void catchUp() {
        try {
            CatchUp.toEnd(consumer, TIMEOUT, this::read);
        } catch (KafkaException e) {
            // With Kafka away the winner could not renew, and it holds a backlog that a takeover would lose.
            unheard = true;
            throw e;
        }
        if (unheard) {
            unheard = false;
            heardAtNanos = System.nanoTime();
        }
        refuseNewer();
    }

    void poll(Duration patience) {
        consumer.poll(patience).forEach(this::read);
        refuseNewer();
    }

    /** Only if the latest lease is a newer podledger's: one that another has followed is history. */
    private void refuseNewer() {
        if (newer != null) {
            throw Failure.badInput("the last lease of " + cluster + " on " + partition.topic() + " cannot be read: "
                    + newer.getMessage());
        }
    }

    private void read(ConsumerRecord<String, byte[]> record) {
        if (record.key() != null && Names.isValid(record.key()) && record.value() != null) {
            boolean own = cluster.equals(record.key());
            parse(record.value(), own)
                    .filter(lease -> lease.cluster().equals(record.key()))
                    .ifPresent(lease -> {
                        names.note(lease, Instant.ofEpochMilli(record.timestamp()));
                        if (own) {
                            note(lease);
                            renewedAt = lease.released() ? Instant.EPOCH : Instant.ofEpochMilli(record.timestamp());
                            leasesRead++;
                        }
                    });
        }
    }

    ClusterNames names() {
        return names;
    }

    /** Whether another ingester is publishing now. It listens for a renewal, so that one that has just been killed does not count. */
    boolean hearsAnother(Instant now) {
        long before = leasesRead;
        long deadline =
                System.nanoTime() + Event.HEARTBEAT_INTERVAL.multipliedBy(2).toNanos();
        while (leasesRead == before
                && wasRenewedAfter(now.minus(Event.MAX_SILENCE))
                && System.nanoTime() - deadline < 0) {
            poll(Duration.ofMillis(250));
        }
        return leasesRead > before && !renewedAt.equals(Instant.EPOCH);
    }

    /** The cluster that has held this name so far. */
    @Nullable
    Source identity() {
        return identity;
    }

    /** A claim's offset, unless the log has been copied to where offsets are lower. Two claims never get the same. */
    long epochOf(long claim) {
        return claim > highestEpoch ? claim : highestEpoch + 1 + claim;
    }

    /** Whether there are events and no lease at all, as when only the log has been copied from another Kafka. */
    boolean areLost() {
        boolean events = consumer.endOffsets(List.of(claims), TIMEOUT).getOrDefault(claims, 0L) > 0;
        catchUp();
        return events && names.isEmpty();
    }

    /** Leases from before a claim do not bear on it. */
    void forget() {
        strongest = null;
    }

    /** By the clock of whoever renewed it, for a caller that has not been listening. */
    boolean wasRenewedAfter(Instant time) {
        return renewedAt.isAfter(time);
    }

    boolean hasFenced(long epoch) {
        return strongest != null && strongest.epoch() > epoch;
    }

    boolean isWinnerAlive(long ownEpoch) {
        return strongest != null
                && strongest.epoch() > ownEpoch
                && !strongest.released()
                && System.nanoTime() - heardAtNanos < TAKEOVER_AFTER.toNanos();
    }

    private void note(Lease lease) {
        if (identity != null && identity.conflictsWith(lease.source())) {
            return;
        }
        highestEpoch = Math.max(highestEpoch, lease.epoch());
        identity = identity == null ? lease.source() : lease.source().after(identity);
        if (!lease.source().ingester().equals(self) && (strongest == null || lease.epoch() >= strongest.epoch())) {
            strongest = lease;
            heardAtNanos = System.nanoTime();
        }
    }

    private Optional<Lease> parse(byte[] value, boolean own) {
        try {
            Lease lease = EventCodec.decode(value, Lease.class);
            newer = own ? null : newer;
            return Optional.of(lease);
        } catch (Failure e) {
            newer = own ? e : newer;
            return Optional.empty();
        } catch (ProblemException e) {
            LOG.warn("A record on {} is no lease, and is passed over: {}", partition.topic(), e.problem());
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
