package io.podledger.aggregate.query;

import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.NamespaceKey;
import java.util.List;
import java.util.function.Function;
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
        return new Partitions() {
            @Override
            public int count() {
                return 1;
            }

            @Override
            public int partitionOf(NamespaceKey key) {
                return 0;
            }

            @Override
            public <T> T read(int partition, Function<StoreReader, T> query) {
                return query.apply(only);
            }
        };
    }
}
