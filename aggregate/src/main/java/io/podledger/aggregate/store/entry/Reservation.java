package io.podledger.aggregate.store.entry;

import io.podledger.kinds.spi.Declared;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Room that has been promised to an application.
 *
 * @param id of the request that was granted
 * @param objects those that it will add, by the keys that count them
 */
@Stored("id declared objects grantedAt expiresAt by team")
public record Reservation(
        String id,
        Declared declared,
        Amount objects,
        Instant grantedAt,
        Instant expiresAt,
        String by,
        @Nullable String team) {}
