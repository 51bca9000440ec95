package io.podledger.aggregate.sync;

import io.podledger.model.GroupKind;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Counts by kind. */
public final class KindCounts {
    private final Map<GroupKind, Long> counts;

    KindCounts(Map<GroupKind, Long> stored) {
        this.counts = new HashMap<>(stored);
    }

    public long of(GroupKind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    public void add(GroupKind kind, long more) {
        counts.put(kind, Math.max(0, of(kind) + more));
    }

    void clear(GroupKind kind) {
        counts.remove(kind);
    }

    public Map<GroupKind, Long> toMap() {
        var some = new TreeMap<>(counts);
        some.values().removeIf(count -> count == 0);
        return some;
    }
}
