package io.podledger.aggregate.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.ledger.Shard;
import org.apache.kafka.common.utils.Utils;

/** Where Kafka's Java producer puts a key. */
public final class Murmur2 {
    private Murmur2() {}

    public static int partition(String key, int partitions) {
        return Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % partitions;
    }

    public static Shard shard(int partition, int partitions) {
        return new Shard(partition, partitions, key -> partition(key, partitions));
    }
}
