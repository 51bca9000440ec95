package io.podledger.aggregate.ledger;

import java.util.function.ToIntFunction;

/** Which partition a ledger keeps, and how keys are spread over the partitions. */
public record Shard(int partition, int partitions, ToIntFunction<String> partitioner) {
    public static final Shard ONLY = new Shard(0, 1, key -> 0);
}
