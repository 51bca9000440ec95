package io.podledger.aggregate.store;

/** Values are immutable, so a store may keep and hand back the very objects that it was given. */
public interface Store extends StoreReader {
    <T> void put(Key<T> key, T value);

    void delete(Key<?> key);
}
