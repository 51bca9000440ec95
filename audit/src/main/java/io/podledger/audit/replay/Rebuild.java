package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.KafkaNeeds;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Recomputes all state from the log, up to where the topology had come, and writes what differs to the store's
 * changelog and to the tables in one transaction. Each instance then restores the new state as it would any other,
 * and goes on. No completion is published.
 */
public final class Rebuild {
    public record Result(long stateEntriesChanged, long recordsCorrected, long tombstones, Provenance input) {}

    private static final int TRANSACTION_MILLIS = 15 * 60 * 1000;

    private final Tail.Opener tails;
    private final List<ProducerRecord<String, byte[]>> writes = new ArrayList<>();

    private Rebuild(Tail.Opener tails) {
        this.tails = tails;
    }

    /** Throws a Failure if an instance is running, or if it would keep fewer days than the books have and may not. */
    public static Result run(Tail.Opener tails, EventLog log, LedgerConfig ledgerConfig, boolean mayShorten) {
        try (Admin admin = Admin.create(tails.client())) {
            return new Rebuild(tails).run(admin, log, ledgerConfig, mayShorten);
        } catch (KafkaException | CompletionException e) {
            throw Failure.unavailable("the rebuild failed, and changed nothing: " + Failure.rootMessage(e));
        }
    }

    private Result run(Admin admin, EventLog log, LedgerConfig ledgerConfig, boolean mayShorten) {
        Map<Integer, Long> committed = stoppedAt(admin);
        var tables = new HashMap<Place, Versioned>();
        var replay = new Replay(log.partitions(), ledgerConfig, partition -> (topic, key, value) -> {
            if (topic == Topic.NAMESPACES || topic == Topic.APPLICATIONS) {
                tables.compute(new Place(topic, partition, key), (place, old) -> value);
            }
        });
        log.read(
                entry -> {
                    if (entry.offset() < committed.getOrDefault(entry.partition(), 0L)) {
                        replay.apply(entry);
                    }
                },
                partition -> true);

        IntFunction<Map<String, Wanted>> state = partition -> replay.committed(partition).entries().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> stored(entry.getValue())));
        reconcile(StreamsNames.ledgerChangelog(tails.prefix()), state, (partition, key, value) -> {
            requireRecomputed(replay.committed(partition), key, value);
            if (!mayShorten) {
                requireAsLong(ledgerConfig, key, value);
            }
        });
        int stateWrites = writes.size();
        for (Topic topic : List.of(Topic.NAMESPACES, Topic.APPLICATIONS)) {
            IntFunction<Map<String, Wanted>> table = partition -> tables.entrySet().stream()
                    .filter(entry ->
                            entry.getKey().topic() == topic && entry.getKey().partition() == partition)
                    .collect(Collectors.toMap(entry -> entry.getKey().key(), entry -> published(entry.getValue())));
            reconcile(topic.named(tails.prefix()), table, (partition, key, value) -> {});
        }
        if (!stoppedAt(admin).equals(committed)) {
            throw Failure.unavailable(
                    "an instance ran during the rebuild, which changed nothing: stop it, and try again");
        }
        commit();
        long tombstones = writes.stream()
                .skip(stateWrites)
                .filter(record -> record.value() == null)
                .count();
        return new Result(stateWrites, writes.size() - stateWrites - tombstones, tombstones, replay.finish());
    }

    /** With the head of the log gone and no snapshot since, a rebuild would empty the books. */
    private static void requireRecomputed(StoreReader store, String key, byte[] value) {
        if (!key.startsWith(StoreKeys.clusters().prefix())) {
            return;
        }
        // An entry that is damaged may have been that of open books.
        Optional<ClusterEntry> was = decoded(value, ClusterEntry.class);
        if (was.map(entry -> entry.phase() == ClusterEntry.Phase.OPEN).orElse(true)) {
            String cluster = key.substring(StoreKeys.clusters().prefix().length());
            ClusterEntry recomputed = store.get(StoreKeys.clusters().key(cluster));
            if (recomputed == null
                    ? was.filter(ClusterEntry::isRetired).isEmpty()
                    : recomputed.phase() != ClusterEntry.Phase.OPEN && !recomputed.isRetired()) {
                throw Failure.outOfRange("the log has no whole snapshot of cluster " + cluster
                        + ": restart its ingester, let serve catch up, and try again");
            }
        }
    }

    /** An older release recorded no setting, so the books themselves must tell. */
    private static void requireAsLong(LedgerConfig config, String key, byte[] value) {
        if (key.equals(StoreKeys.progress(key.substring(key.indexOf('/') + 1)).text())) {
            long days = decoded(value, ProgressEntry.class)
                    .filter(progress -> progress.opened() != null)
                    .map(progress -> Duration.between(
                                    Instants.later(progress.horizon(), requireNonNull(progress.opened())),
                                    progress.clock())
                            .toDays())
                    .orElse(0L);
            if (days > config.retention().toDays()) {
                throw Failure.badInput("the books have " + days + " days of history, of which this would keep "
                        + config.retention().toDays()
                        + ": give the --history-days that serve has had, or --change-settings if that is meant");
            }
        }
    }

    /** A value that a topic should have: its bytes, and whether other bytes say the same. */
    private record Wanted(Supplier<byte[]> bytes, Predicate<byte[]> isMetBy) {}

    private static Wanted published(Versioned record) {
        return new Wanted(() -> Json.write(record), found -> Arrays.equals(found, Json.write(record)));
    }

    // Equal maps may have been written in another order.
    private static Wanted stored(MemoryStore.Entry entry) {
        return new Wanted(
                entry::bytes,
                found -> Arrays.equals(found, entry.bytes())
                        || decoded(found, entry.type()).equals(decoded(entry.bytes(), entry.type())));
    }

    private static <T> Optional<T> decoded(byte[] value, Class<T> type) {
        try {
            return Optional.of(Codec.decode(value, type));
        } catch (RuntimeException damaged) {
            return Optional.empty();
        }
    }

    private interface Check {
        void of(int partition, String key, byte[] value);
    }

    private void reconcile(String topic, IntFunction<Map<String, Wanted>> wanted, Check check) {
        var current = new HashMap<Integer, Map<String, byte[]>>();
        try (Tail tail = tails.open(topic)) {
            tail.readUntil(
                    tail.ends(),
                    partition -> true,
                    entry -> current.computeIfAbsent(entry.partition(), partition -> new HashMap<>())
                            .compute(entry.keyText(), (key, old) -> entry.value()));
        }
        for (int i = 0; i < tails.partitions(); i++) {
            int partition = i;
            Map<String, byte[]> leftOver = current.getOrDefault(partition, new HashMap<>());
            leftOver.forEach((key, value) -> check.of(partition, key, value));
            wanted.apply(partition).forEach((key, entry) -> {
                byte[] found = leftOver.remove(key);
                if (found == null || !entry.isMetBy.test(found)) {
                    writes.add(new ProducerRecord<>(topic, partition, key, entry.bytes.get()));
                }
            });
            leftOver.keySet().forEach(key -> writes.add(new ProducerRecord<>(topic, partition, key, null)));
        }
    }

    private Map<Integer, Long> stoppedAt(Admin admin) {
        String group = StreamsNames.group(tails.prefix());
        if (!await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
                .allMatch(description -> description.members().isEmpty())) {
            throw Failure.unavailable(
                    "stop every `podledger serve` first; one that was killed counts as running for 6 s more");
        }
        var offsets = new HashMap<Integer, Long>();
        await(admin.listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().requireStable(true))
                        .partitionsToOffsetAndMetadata())
                .forEach((partition, offset) -> {
                    if (partition.topic().equals(Topic.EVENTS.named(tails.prefix()))) {
                        offsets.put(partition.partition(), offset.offset());
                    }
                });
        return offsets;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    private void commit() {
        var config = new HashMap<>(tails.client());
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, StreamsNames.group(tails.prefix()) + "-rebuild");
        config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, TRANSACTION_MILLIS);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, KafkaNeeds.MAX_ENTRY_BYTES);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            writes.forEach(producer::send);
            producer.commitTransaction();
        }
    }

    private static <T> T await(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
