package io.podledger.aggregate.ledger;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One subject's present balance. Its earlier ones are rows of {@link Keys#balances}.
 *
 * @param meter for an application, what its current run has consumed
 */
public record Account(
        Instant opened, Balance balance, @Nullable Meter meter) {
    /**
     * Counts for one run.
     *
     * @param base what had accrued when the run began
     * @param read the run has ended, so the next one starts a new count
     */
    public record Meter(Instant since, Amount base, Amount peak, boolean read) {
        static Meter starting(Balance balance, Instant now) {
            return new Meter(
                    now,
                    balance.accruedBy(now, Balance.Basis.HELD),
                    balance.figures().held(),
                    false);
        }
    }

    /** The balance that stood at a time. Changes take effect at their own instant: intervals are half-open. */
    public Balance at(Instant time, StoreReader store, String cluster, Subject subject) {
        if (!time.isBefore(balance.from())) {
            return balance;
        } else if (time.isBefore(opened)) {
            return Balance.empty(time);
        }
        List<Row<Balance>> ending = store.rows(Keys.balances(cluster, subject), Keys.ascending(time.toEpochMilli()), 1);
        if (ending.isEmpty() || ending.get(0).value().from().isAfter(time)) {
            throw Failure.outOfRange("the history of " + time + " has expired: `podledger replay` can recompute it");
        }
        return ending.get(0).value();
    }
}
