package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;

/**
 * A balance, and the changes that followed it. Storing each change as a row of its own would double the store's writes.
 *
 * @param changes in order, each at a later instant
 */
@Stored("start changes")
public record Segment(Balance start, List<Change> changes) {

    /** So many milliseconds after the start. */
    @Stored("after by")
    public record Change(long after, Figures by) {}

    /** Changes take effect at their own instant: intervals are half-open. */
    public Figures figuresAt(Instant time) {
        long elapsed = elapsed(time);
        Figures figures = start.figures();
        for (Change change : changes) {
            figures = change.after <= elapsed ? figures.plus(change.by) : figures;
        }
        return figures;
    }

    /** All that was consumed before a time in this segment, as an amount multiplied by milliseconds. */
    public Amount accruedBy(Instant time, Balance.Basis basis) {
        long elapsed = elapsed(time);
        Amount added = basis.of(start.figures()).times(elapsed);
        for (Change change : changes) {
            added = change.after < elapsed ? added.plus(basis.of(change.by).times(elapsed - change.after)) : added;
        }
        return start.accrued(basis).plus(added);
    }

    Instant lastChange() {
        return changes.isEmpty() ? start.from() : start.from().plusMillis(changes.get(changes.size() - 1).after);
    }

    private long elapsed(Instant time) {
        return time.toEpochMilli() - start.from().toEpochMilli();
    }
}
