package io.podledger.aggregate.store;

import io.podledger.kafka.Partitioner;
import java.util.function.ToIntFunction;

/** Which partition a ledger keeps, and how keys are spread over the partitions. */
public record Shard(int partition, int partitions, ToIntFunction<String> partitioner) {
    public static final Shard ONLY = new Shard(0, 1, key -> 0);

    /** As Kafka's Java producer spreads them. */
    public static Shard of(int partition, int partitions) {
        return new Shard(partition, partitions, key -> Partitioner.partitionOf(key, partitions));
    }
}
