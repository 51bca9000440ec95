package io.podledger.aggregate.internal.sync;

import io.podledger.aggregate.ledger.Keeping;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How much of the past is kept.
 *
 * @param period by the ledger's clock
 * @param since with {@code until}, the only instants that will be asked about, both included; absent for any
 * @param pods whether each pod has a history of its own
 */
public record Retention(Duration period, @Nullable Instant since, Instant until, boolean pods) {
    public static Retention of(Keeping settings) {
        return new Retention(settings.retention(), settings.since(), settings.until(), settings.pods());
    }

    /** Whether history expires as the clock moves. Otherwise only the window's is ever stored. */
    public boolean isRolling() {
        return since == null;
    }

    /** Whether any of the time from one instant until another can be asked about. */
    public boolean keeps(Instant from, Instant to) {
        return since == null || (to.isAfter(since) && !from.isAfter(until));
    }
}
