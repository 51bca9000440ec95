package io.podledger.aggregate.query;

import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.NamespaceKey;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;

/** The committed state of every partition. */
public interface Partitions {
    int count();

    int partitionOf(NamespaceKey key);

    /** Throws an UNAVAILABLE Failure while the partition is restoring or moving. */
    <T> T read(int partition, Function<StoreReader, T> query);

    default <T> List<T> readAll(Function<StoreReader, T> query) {
        return IntStream.range(0, count())
                .mapToObj(partition -> read(partition, query))
                .toList();
    }

    static Partitions of(StoreReader only) {
        return of(List.of(only), (key, count) -> 0);
    }

    static Partitions of(List<? extends StoreReader> stores, ToIntBiFunction<String, Integer> partitioner) {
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
            public <T> T read(int partition, Function<StoreReader, T> query) {
                return query.apply(stores.get(partition));
            }
        };
    }
}
