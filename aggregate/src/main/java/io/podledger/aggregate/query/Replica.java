package io.podledger.aggregate.query;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreReader;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a partition: the ledger's store, which this reads, and the samples beside it.
 *
 * @param standbyLag how many changes it had yet to apply when last checked; absent for the partition's owner
 */
public record Replica(
        int partition,
        StoreReader ledger,
        StoreReader samples,
        @Nullable Long standbyLag) implements StoreReader {
    @Override
    public <T> @Nullable T get(Key<T> key) {
        return ledger.get(key);
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        return ledger.scan(range, after);
    }
}
