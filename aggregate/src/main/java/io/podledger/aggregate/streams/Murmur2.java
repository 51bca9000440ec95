package io.podledger.aggregate.streams;

import io.podledger.aggregate.ledger.Shard;
import io.podledger.kafka.internal.Partitioner;

/** Where Kafka's Java producer puts a key. */
public final class Murmur2 {
    private Murmur2() {}

    public static int partition(String key, int partitions) {
        return Partitioner.partitionOf(key, partitions);
    }

    public static Shard shard(int partition, int partitions) {
        return new Shard(partition, partitions, key -> partition(key, partitions));
    }
}
