package io.podledger.aggregate.store.account;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One subject's present figures, and the segment of history that led to them. Earlier ones are entries of their own.
 *
 * @param meter for an application, what its current run has consumed
 * @param parent for an application or a tree, the last one in whose tree it was
 * @param owner for an application, the last parent that it had, which may be a schedule
 */
@Stored("opened figures latest meter parent owner")
public record Account(
        Instant opened,
        Figures figures,
        Segment latest,
        @Nullable Meter meter,
        @Nullable AppRef parent,
        @Nullable AppRef owner) {

    /**
     * Counts for one run.
     *
     * @param base what had accrued when the run began
     * @param read the run has ended, so the next one starts a new count
     */
    @Stored("since base peak read")
    public record Meter(Instant since, Amount base, Amount peak, boolean read) {}

    /** Whether it held or declared nothing at that time, and has not since. */
    public boolean isEmptySince(Instant time) {
        return figures.equals(Figures.NONE) && !latest.lastChange().isAfter(time);
    }
}
