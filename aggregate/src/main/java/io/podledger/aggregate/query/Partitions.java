package io.podledger.aggregate.query;

import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;

/** The committed state of every partition. */
public interface Partitions {
    int count();

    int partitionOf(NamespaceKey key);

    /** Throws an UNAVAILABLE Failure unless this process has the partition, and it is not restoring or moving. */
    <T> T read(int partition, Function<Replica, T> query);

    /** Wherever the partition is. It may fail with a Failure. */
    default <T> CompletableFuture<T> ask(int partition, PartitionQuery<T> query, Viewer viewer) {
        try {
            return CompletableFuture.completedFuture(read(partition, replica -> query.run(replica, viewer)));
        } catch (Failure e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** What is amiss with this process's hold on them. */
    default List<String> troubles() {
        return List.of();
    }

    /** It may ask the other instances. */
    default List<Caveat> caveats() {
        return List.of();
    }

    /** All the partitions, for a question that any can answer. */
    default List<Integer> nearestFirst() {
        return IntStream.range(0, count()).boxed().toList();
    }

    static Partitions of(StoreReader only) {
        return of(only, new MemoryStore());
    }

    static Partitions of(StoreReader ledger, StoreReader samples) {
        return of(List.of(new Replica(0, ledger, samples, null)), (key, count) -> 0);
    }

    /** Stores that are all in this process, in the order of their partitions. */
    static Partitions of(List<Replica> stores, ToIntBiFunction<String, Integer> partitioner) {
        return new Partitions() {
            @Override
            public int count() {
                return stores.size();
            }

            @Override
            public int partitionOf(NamespaceKey key) {
                return partitioner.applyAsInt(key.toString(), count());
            }

            @Override
            public <T> T read(int partition, Function<Replica, T> query) {
                return query.apply(stores.get(partition));
            }
        };
    }
}
