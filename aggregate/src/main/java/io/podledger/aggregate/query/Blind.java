package io.podledger.aggregate.query;

import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.model.GroupKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A blind interval as users see it: those of all kinds and partitions that touch are one. */
public record Blind(Instant since, Instant until, SortedSet<GroupKind> kinds) {
    /** The earliest first. */
    static List<Blind> merge(Stream<BlindInterval> intervals) {
        var merged = new ArrayList<Blind>();
        intervals.sorted(Comparator.comparing(BlindInterval::from)).forEachOrdered(interval -> {
            Instant from = interval.from();
            Instant to = interval.to();
            var kinds = new TreeSet<>(Set.of(interval.kind()));
            if (!merged.isEmpty() && !merged.get(merged.size() - 1).until.isBefore(from)) {
                Blind last = merged.remove(merged.size() - 1);
                from = last.since;
                to = last.until.isAfter(to) ? last.until : to;
                kinds.addAll(last.kinds);
            }
            merged.add(new Blind(from, to, kinds));
        });
        return merged;
    }
}
