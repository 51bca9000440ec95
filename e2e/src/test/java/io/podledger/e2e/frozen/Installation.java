package io.podledger.e2e.frozen;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.Engine;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.streams.StoreUpgrade;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Queries;
import io.podledger.history.table.HistoryRecords;
import io.podledger.history.table.HistoryTables;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.migration.schema1.Schema1Upgrade;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stores of some partitions and their history, with no broker between them. */
final class Installation implements AutoCloseable {
    /** A tombstone has no value. */
    record Followed(
            int partition,
            Topic topic,
            String key,
            @Nullable String value) {
        byte[] bytes() {
            return value == null ? null : value.getBytes(UTF_8);
        }
    }

    interface Listener {
        void published(int partition, Topic topic, String key, Versioned value);
    }

    final List<MemoryStore> stores;

    /** The records of the topics of spans and completions, from which the past can be made again. */
    final List<Followed> followed = new ArrayList<>();

    private final LedgerConfig config;
    private final Listener listener;
    private final HistoryTables tables;

    Installation(int partitions, LedgerConfig config, Listener listener) {
        this.stores = Stream.generate(MemoryStore::new).limit(partitions).toList();
        this.config = config;
        this.listener = listener;
        this.tables = HistoryTables.temporary(partitions);
    }

    Engine engine(int partition, long cacheBytes) {
        return new Engine(stores.get(partition), shard(partition), config, outputs(partition), () -> cacheBytes);
    }

    /** Each step is taken by another process, as if the last had been killed. Returns how many there were. */
    int upgrade() {
        int steps = 0;
        for (int i = 0; i < stores.size(); i++) {
            while (Schema1Upgrade.find(stores.get(i), shard(i), config, outputs(i))
                    .map(StoreUpgrade::step)
                    .orElse(false)) {
                steps++;
            }
        }
        return steps;
    }

    /** At the time of a cluster's last event. */
    Queries queries(String cluster, IntFunction<StoreReader> samples) {
        tables.flush();
        List<Replica> replicas = IntStream.range(0, stores.size())
                .mapToObj(i -> new Replica(i, stores.get(i), samples.apply(i), null))
                .toList();
        Instant end = stores.get(0).get(StoreKeys.progress(cluster)).clock();
        return new Queries(
                new QueryRouter(Partitions.of(replicas, Partitioner::partitionOf), InstantSource.fixed(end)),
                () -> tables);
    }

    void follow(Followed record) {
        followed.add(record);
        tables.add(record.partition, record.key, HistoryRecords.decode(record.topic, record.key, record.bytes()));
    }

    private Shard shard(int partition) {
        return Shard.of(partition, stores.size());
    }

    private Outputs outputs(int partition) {
        return (topic, key, value) -> {
            if (HistoryTopics.ALL.contains(topic)) {
                follow(new Followed(
                        partition, topic, key, value == null ? null : new String(Json.write(value), UTF_8)));
            }
            if (topic != Topic.SPANS) {
                listener.published(partition, topic, key, value);
            }
        };
    }

    @Override
    public void close() {
        tables.close();
    }
}
