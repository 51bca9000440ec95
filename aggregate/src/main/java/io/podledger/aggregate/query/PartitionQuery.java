package io.podledger.aggregate.query;

/**
 * One partition's share of a question that spans partitions. It and its answer are plain data, so it can be sent to
 * the instance that has the partition.
 */
public interface PartitionQuery<T> {
    T run(Replica replica, Viewer viewer);

    /** Whether it may take many seconds on a healthy instance. */
    default boolean isSlow() {
        return false;
    }
}
