package io.podledger.audit.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends what a rebuild has found to differ from Kafka's topics, and counts it. */
final class RebuildWriter {
    private final Tail.Opener tails;
    private final RebuildTransaction out;
    private long stateEntries;
    private long records;
    private long tombstones;
    private long spans;

    RebuildWriter(Tail.Opener tails, RebuildTransaction out) {
        this.tails = tails;
        this.out = out;
    }

    void span(DiskTopic.Entry entry) {
        out.send(
                Topic.SPANS.named(tails.prefix()),
                entry.partition(),
                entry.key(),
                entry.value() == null ? null : entry.value().getBytes(UTF_8));
        spans++;
    }

    void control(int partition, ControlRecord record) {
        out.send(Topic.SPANS.named(tails.prefix()), partition, record.key(), Json.write(record));
    }

    /** A cluster that was forgotten, and of which the log has nothing left, keeps its entries. */
    void state(int partition, Changelog live, MemoryStore recomputed) {
        String topic = StreamsNames.ledgerChangelog(tails.prefix());
        var leftOver = new HashMap<>(live.entries(partition));
        recomputed.entries().forEach((key, entry) -> {
            byte[] found = leftOver.remove(key);
            // Equal maps may have been written in another order.
            if (found == null
                    || !(Arrays.equals(found, entry.bytes())
                            || Changelog.decoded(found, entry.type())
                                    .equals(Changelog.decoded(entry.bytes(), entry.type())))) {
                out.send(topic, partition, key, entry.bytes());
                stateEntries++;
            }
        });
        leftOver.keySet().removeIf(key -> {
            Key<ClusterEntry> cluster = StoreKeys.clusters().key(StoreKeys.clusterOf(key));
            return recomputed.get(cluster) == null
                    && live.sound(partition, cluster)
                            .filter(ClusterEntry::isRetired)
                            .isPresent();
        });
        leftOver.keySet().forEach(key -> out.send(topic, partition, key, null));
        stateEntries += leftOver.size();
    }

    void table(Topic topic, Map<Place, Versioned> recomputed) {
        var leftOver = new HashMap<Place, byte[]>();
        LiveTopics.Records.of(tails)
                .read(
                        topic,
                        entry -> leftOver.compute(
                                new Place(topic, entry.partition(), entry.keyText()), (place, old) -> entry.value()));
        recomputed.forEach((place, record) -> {
            if (place.topic() == topic && !Arrays.equals(leftOver.remove(place), Json.write(record))) {
                out.send(topic.named(tails.prefix()), place.partition(), place.key(), Json.write(record));
                records++;
            }
        });
        leftOver.keySet().forEach(place -> out.send(topic.named(tails.prefix()), place.partition(), place.key(), null));
        tombstones += leftOver.size();
    }

    Rebuild.Result result(@Nullable Instant recomputedSince, Provenance input) {
        return new Rebuild.Result(stateEntries, records, tombstones, spans, recomputedSince, input);
    }
}
