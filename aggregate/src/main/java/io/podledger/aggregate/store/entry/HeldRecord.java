package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/** A record of the log that waits for an upgrade of the store. Its key and its value are in Base64. */
@Stored("offset key value")
public record HeldRecord(
        long offset, @Nullable String key, @Nullable String value) {}
