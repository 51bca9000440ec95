package io.podledger.aggregate.ledger;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One subject's present figures, and the stretch of history that led to them. Earlier ones are rows of {@link Keys#stretches}.
 *
 * @param meter for an application, what its current run has consumed
 */
public record Account(
        Instant opened,
        Figures figures,
        Stretch latest,
        @Nullable Meter meter) {
    /**
     * Counts for one run.
     *
     * @param base what had accrued when the run began
     * @param read the run has ended, so the next one starts a new count
     */
    public record Meter(Instant since, Amount base, Amount peak, boolean read) {}

    /** The stretch that a time falls in. */
    public Stretch at(Instant time, StoreReader store, String cluster, Subject subject) {
        if (!time.isBefore(latest.start().from())) {
            return latest;
        } else if (time.isBefore(opened)) {
            return Stretch.from(Balance.empty(time));
        }
        List<Row<Stretch>> ending =
                store.rows(Keys.stretches(cluster, subject), Keys.ascending(time.toEpochMilli()), 1);
        if (ending.isEmpty() || ending.get(0).value().start().from().isAfter(time)) {
            throw Failure.outOfRange("the history of " + time + " has expired: `podledger replay` can recompute it");
        }
        return ending.get(0).value();
    }

    /** Whether it held or claimed nothing at that time, and has not since. */
    public boolean isEmptySince(Instant time) {
        return figures.equals(Figures.NONE) && !latest.lastChange().isAfter(time);
    }

    Account meteredFrom(Instant now) {
        return with(new Meter(now, latest.accruedBy(now, Balance.Basis.HELD), figures.held(), false));
    }

    Account with(Meter changed) {
        return new Account(opened, figures, latest, changed);
    }
}
