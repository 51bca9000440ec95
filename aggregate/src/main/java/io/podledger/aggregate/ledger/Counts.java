package io.podledger.aggregate.ledger;

import io.podledger.model.GroupKind;
import java.util.HashMap;
import java.util.Map;

/** Counts by kind. Most events leave them as they were, and then nothing is copied. */
final class Counts {
    private final Map<GroupKind, Long> stored;
    private final Map<GroupKind, Long> changes = new HashMap<>(2);

    Counts(Map<GroupKind, Long> stored) {
        this.stored = stored;
    }

    long of(GroupKind kind) {
        return stored.getOrDefault(kind, 0L) + changes.getOrDefault(kind, 0L);
    }

    void add(GroupKind kind, long more) {
        changes.merge(kind, more, (before, added) -> before + added == 0 ? null : before + added);
    }

    void clear(GroupKind kind) {
        add(kind, -of(kind));
    }

    Map<GroupKind, Long> toMap() {
        if (changes.isEmpty()) {
            return stored;
        }
        var counts = new HashMap<>(stored);
        changes.keySet().forEach(kind -> counts.compute(kind, (same, before) -> of(kind) == 0 ? null : of(kind)));
        return counts;
    }
}
