package io.podledger.aggregate.store;

public record Key<T>(String text, Class<T> type) {}
