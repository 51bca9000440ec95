package io.podledger.aggregate.store;

import io.podledger.model.Stored;
@Stored("text type")
public record Key<T>(String text, Class<T> type) {}
