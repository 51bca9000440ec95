package io.podledger.aggregate.store;

import io.podledger.aggregate.store.codec.Codec;
import org.jspecify.annotations.Nullable;

/** Where a partition's entries rest, as bytes. */
public interface Store extends StoreReader {
    /** A null value deletes the key. */
    void putEncoded(Key<?> key, byte @Nullable [] value);

    /** A null value deletes the key. Returns how many bytes the value takes. */
    default <T> int put(Key<T> key, @Nullable T value) {
        byte[] encoded = value == null ? null : Codec.encode(value, key.type());
        putEncoded(key, encoded);
        return encoded == null ? 0 : encoded.length;
    }

    default void delete(Key<?> key) {
        putEncoded(key, null);
    }
}
