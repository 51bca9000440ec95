package io.podledger.aggregate.ledger;

import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Figures;
import io.podledger.model.output.NamespaceRecord;

/**
 * A namespace, which lasts as long as it has a stored object, its own included.
 *
 * @param figures the sum of its applications' figures
 */
public record NamespaceEntry(Figures figures, long objects, long unreadable, Stamp stamp) {
    static NamespaceEntry empty(Stamp stamp) {
        return new NamespaceEntry(Figures.NONE, 0, 0, stamp);
    }

    public NamespaceRecord toRecord(NamespaceKey key) {
        return new NamespaceRecord(
                key.cluster(), key.namespace(), figures.capped(), unreadable, stamp.time(), stamp.position());
    }

    NamespaceEntry counting(int moreObjects, int moreUnreadable) {
        return new NamespaceEntry(figures, objects + moreObjects, unreadable + moreUnreadable, stamp);
    }

    NamespaceEntry replacing(ApplicationEntry before, ApplicationEntry after) {
        return new NamespaceEntry(figures.minus(before.figures()).plus(after.figures()), objects, unreadable, stamp);
    }

    NamespaceEntry stamped(Stamp changed) {
        return new NamespaceEntry(figures, objects, unreadable, changed);
    }
}
