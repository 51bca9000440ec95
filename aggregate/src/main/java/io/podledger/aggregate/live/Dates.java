package io.podledger.aggregate.live;

import io.podledger.model.amount.Amount;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When an object's changes happened, for those that were not seen as they did.
 *
 * @param goneBy it had stopped holding by then, and nothing says when
 * @param ran what it held, if it is first seen after its end
 */
public record Dates(
        @Nullable Instant created,
        @Nullable Instant placed,
        @Nullable Instant ended,
        @Nullable Instant goneBy,
        Amount ran) {

    public static final Dates NONE = new Dates(null, null, null, null, Amount.NONE);
}
