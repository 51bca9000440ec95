package io.podledger.aggregate.accounts;

import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Segment;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A segment of an account that is still being filled: a balance, and the changes that followed it. */
final class OpenSegment {
    private static final int LINES = 12;

    private final Balance start;
    private final List<Segment.Change> changes;

    OpenSegment(Segment stored) {
        this.start = stored.start();
        this.changes = new ArrayList<>(stored.changes());
    }

    static OpenSegment emptyFrom(Instant time) {
        return new OpenSegment(
                new Segment(new Balance(time, Figures.NONE, Amount.NONE, Amount.NONE, Amount.NONE), List.of()));
    }

    Instant from() {
        return start.from();
    }

    Instant lastChange() {
        return changes.isEmpty()
                ? from()
                : from().plusMillis(changes.get(changes.size() - 1).after());
    }

    boolean isFullAt(Instant time) {
        return changes.size() >= LINES && time.isAfter(lastChange());
    }

    void add(Instant time, Figures by) {
        long after = time.toEpochMilli() - from().toEpochMilli();
        int last = changes.size() - 1;
        if (last >= 0 && changes.get(last).after() == after) {
            changes.set(last, new Segment.Change(after, changes.get(last).by().plus(by)));
        } else {
            changes.add(new Segment.Change(after, by));
        }
    }

    /** As an amount multiplied by milliseconds. */
    Amount heldBy(Instant time) {
        return accruedBy(time, Balance.Basis.HELD);
    }

    /** The one that follows this, with the figures that it starts with. */
    OpenSegment next(Instant time, Figures figures) {
        var balance = new Balance(
                time,
                figures,
                heldBy(time),
                accruedBy(time, Balance.Basis.PLACED),
                accruedBy(time, Balance.Basis.COMMITTED));
        return new OpenSegment(new Segment(balance, List.of()));
    }

    Segment stored() {
        return new Segment(start, List.copyOf(changes));
    }

    private Amount accruedBy(Instant time, Balance.Basis basis) {
        return new Segment(start, changes).accruedBy(time, basis);
    }
}
