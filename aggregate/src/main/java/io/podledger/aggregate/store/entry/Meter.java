package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a run's pods held, in all and at most.
 *
 * @param since when its first span began; absent if it has had none
 * @param until all that came before this is in it, or is not this run's
 */
@Stored("since until milliseconds peak")
public record Meter(@Nullable Instant since, Instant until, Amount milliseconds, Amount peak) {

    public static Meter startingAt(Instant time) {
        return new Meter(null, time, Amount.NONE, Amount.NONE);
    }
}
