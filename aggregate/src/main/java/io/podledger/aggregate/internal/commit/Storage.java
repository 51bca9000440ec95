package io.podledger.aggregate.internal.commit;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreReader;
import org.jspecify.annotations.Nullable;

/** Where a partition's entries rest. */
public interface Storage extends StoreReader {
    /** A null value deletes the key. Returns how many bytes the value takes, or 0 where it is not encoded. */
    <T> int write(Key<T> key, @Nullable T value);

    /** The entry has left the working set, so nothing else should hold on to it. */
    default void evicted(Key<?> key) {}

    static Storage of(Store store) {
        return new Storage() {
            @Override
            public <T> @Nullable T get(Key<T> key) {
                return store.get(key);
            }

            @Override
            public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
                return store.scan(range, after);
            }

            @Override
            public <T> int write(Key<T> key, @Nullable T value) {
                if (value == null) {
                    store.delete(key);
                } else {
                    store.put(key, value);
                }
                return 0;
            }
        };
    }
}
