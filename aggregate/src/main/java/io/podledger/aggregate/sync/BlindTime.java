package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.amount.Shares;
import io.podledger.model.span.Watches;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The time in which changes went unseen. The fold, the queries and a replay all ask this.
 *
 * @param periods the earliest first; none touches the next
 */
public record BlindTime(List<Period> periods) {
    /** As users see it: the intervals of all kinds and partitions that touch are one. */
    public record Period(Instant since, Instant until, SortedSet<GroupKind> kinds) {}

    /** The intervals that have been recorded and end at or after a time, the latest first. */
    public static List<BlindInterval> recorded(StoreReader store, String cluster, Instant endingFrom) {
        var found = new ArrayList<BlindInterval>();
        try (Cursor<BlindInterval> rows = store.scan(StoreKeys.blindIntervals(cluster), null)) {
            while (rows.hasNext()) {
                BlindInterval interval = rows.next().value();
                if (interval.to().isBefore(endingFrom)) {
                    break;
                }
                found.add(interval);
            }
        }
        return found;
    }

    /** Those intervals and the open ones, of some kinds, cut to a range. An event that could not be read may have been any pod's. */
    public static List<BlindInterval> within(
            TimeRange range, Predicate<GroupKind> kinds, List<BlindInterval> recorded, Watches watches) {
        var all = new ArrayList<>(recorded);
        watches.stale().forEach((kind, stale) -> {
            if (stale.blindSince() != null) {
                all.add(new BlindInterval(kind, stale.blindSince(), range.until()));
            }
        });
        if (watches.unreadSince() != null) {
            all.add(new BlindInterval(GroupKind.POD, watches.unreadSince(), range.until()));
        }
        return all.stream()
                .filter(interval -> kinds.test(interval.kind()))
                .map(interval -> new BlindInterval(
                        interval.kind(),
                        Instants.later(interval.from(), range.since()),
                        Instants.earlier(interval.to(), range.until())))
                .filter(cut -> cut.from().isBefore(cut.to()))
                .toList();
    }

    public static BlindTime of(List<BlindInterval> intervals) {
        var merged = new ArrayList<Period>();
        intervals.stream().sorted(Comparator.comparing(BlindInterval::from)).forEachOrdered(interval -> {
            Instant from = interval.from();
            Instant to = interval.to();
            var kinds = new TreeSet<>(Set.of(interval.kind()));
            if (!merged.isEmpty() && !merged.get(merged.size() - 1).until.isBefore(from)) {
                Period last = merged.remove(merged.size() - 1);
                from = last.since;
                to = Instants.later(last.until, to);
                kinds.addAll(last.kinds);
            }
            merged.add(new Period(from, to, kinds));
        });
        return new BlindTime(merged);
    }

    /** The parts of a range that were blind. */
    public List<TimeRange> partsOf(TimeRange range) {
        return periods.isEmpty()
                ? List.of()
                : periods.stream()
                        .map(period -> range.within(new TimeRange(period.since, period.until)))
                        .filter(part -> !part.isEmpty())
                        .toList();
    }

    public BigDecimal shareOf(TimeRange range) {
        return Shares.of(partsOf(range).stream().mapToLong(TimeRange::millis).sum(), range.millis());
    }
}
