package io.podledger.aggregate.ledger.internal;

import io.podledger.model.Stored;
import io.podledger.model.Amount;
import io.podledger.model.rules.Declared;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Room that has been promised to an application.
 *
 * @param id of the request that was granted
 * @param objects those that it will add, by the keys that count them
 */
@Stored("id claim objects grantedAt expiresAt by team")
public record Reservation(
        String id,
        Declared claim,
        Amount objects,
        Instant grantedAt,
        Instant expiresAt,
        String by,
        @Nullable String team) {}
