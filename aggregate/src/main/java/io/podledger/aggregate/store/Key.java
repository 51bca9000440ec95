package io.podledger.aggregate.store;

/** Where an entry is, and what it is. */
public record Key<T>(String text, Class<T> type) {
    /** For what is done to an entry without reading it. */
    public static Key<Object> untyped(String text) {
        return new Key<>(text, Object.class);
    }
}
