package io.podledger.aggregate.internal.commit;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.codec.Codec;
import org.jspecify.annotations.Nullable;

/** Where a partition's entries rest. */
public interface Storage extends StoreReader {
    /** A null value deletes the key. */
    void writeEncoded(Key<?> key, byte @Nullable [] value);

    /** A null value deletes the key. Returns how many bytes the value takes. */
    default <T> int write(Key<T> key, @Nullable T value) {
        byte[] encoded = value == null ? null : Codec.encode(value, key.type());
        writeEncoded(key, encoded);
        return encoded == null ? 0 : encoded.length;
    }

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
            public void writeEncoded(Key<?> key, byte @Nullable [] value) {
                if (value == null) {
                    store.delete(key);
                } else {
                    put(key, value);
                }
            }

            private <T> void put(Key<T> key, byte[] value) {
                store.put(key, Codec.decode(value, key.type()));
            }
        };
    }
}
