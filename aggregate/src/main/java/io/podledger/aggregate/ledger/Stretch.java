package io.podledger.aggregate.ledger;

import io.podledger.model.Amount;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A balance, and the changes that followed it. Storing each change as a row of its own would double the store's writes.
 *
 * @param changes in order, each at a later instant
 */
public record Stretch(Balance start, List<Change> changes) {
    private static final int LONGEST = 12;

    /** So many milliseconds after the start. */
    public record Change(long after, Figures by) {}

    static Stretch from(Balance start) {
        return new Stretch(start, List.of());
    }

    /** Changes take effect at their own instant: intervals are half-open. */
    public Figures figuresAt(Instant time) {
        long elapsed = elapsed(time);
        Figures figures = start.figures();
        for (Change change : changes) {
            figures = change.after <= elapsed ? figures.plus(change.by) : figures;
        }
        return figures;
    }

    /** All that was consumed before a time in this stretch, as an amount multiplied by milliseconds. */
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

    boolean isFullAt(Instant time) {
        return changes.size() >= LONGEST && time.isAfter(lastChange());
    }

    /** The one that follows this, with the figures that it starts with. */
    Stretch next(Instant time, Figures figures) {
        return from(new Balance(
                time,
                figures,
                accruedBy(time, Balance.Basis.HELD),
                accruedBy(time, Balance.Basis.PLACED),
                accruedBy(time, Balance.Basis.COMMITTED)));
    }

    Stretch with(Instant time, Figures by) {
        long elapsed = elapsed(time);
        var grown = new ArrayList<>(changes);
        boolean sameInstant = !grown.isEmpty() && grown.get(grown.size() - 1).after == elapsed;
        Figures sum = sameInstant ? grown.remove(grown.size() - 1).by.plus(by) : by;
        grown.add(new Change(elapsed, sum));
        return new Stretch(start, grown);
    }

    private long elapsed(Instant time) {
        return time.toEpochMilli() - start.from().toEpochMilli();
    }
}
