package io.podledger.aggregate.accounts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Provisional;
import io.podledger.aggregate.store.account.Segment;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An account's segments: the latest, which is still being filled, and the full ones, which are entries of their own. */
public final class AccountHistory {
    /** A segment, and when it ends: never, if it is the latest. */
    private record SegmentUntil(Segment segment, Instant end) {}

    private final ClusterState cluster;
    private final Subject subject;
    private Instant opened;
    private OpenSegment latest;

    AccountHistory(ClusterState cluster, Subject subject, Instant opened, OpenSegment latest) {
        this.cluster = cluster;
        this.subject = subject;
        this.opened = opened;
        this.latest = latest;
    }

    Instant opened() {
        return opened;
    }

    OpenSegment latest() {
        return latest;
    }

    /** A change that is not before the last one, and the figures that it gives. */
    void append(Instant time, Figures change, Figures after) {
        latest = append(latest, time, change, after);
    }

    /** Changes at any times. It rewrites every segment from the earliest on, so they are best gathered first. */
    void insert(NavigableMap<Instant, Figures> late) {
        Instant earliest = late.firstKey();
        List<SegmentUntil> segments = segmentsFrom(earliest);
        if (earliest.isBefore(opened)) {
            segments.add(0, new SegmentUntil(OpenSegment.emptyFrom(earliest).stored(), opened));
            opened = earliest;
        }
        // What the late changes alone add up to.
        Balance added = OpenSegment.emptyFrom(earliest).stored().start();
        for (SegmentUntil one : segments) {
            Balance start = one.segment.start();
            added = advanced(
                    added,
                    late.subMap(added.from(), start.from().isAfter(added.from()) ? start.from() : added.from()),
                    start.from());
            var changes = new TreeMap<>(late.subMap(start.from(), one.end));
            one.segment
                    .changes()
                    .forEach(change ->
                            changes.merge(start.from().plusMillis(change.after()), change.by(), Figures::plus));
            rewrite(
                    new Balance(
                            start.from(),
                            start.figures().plus(added.figures()),
                            start.held().plus(added.held()),
                            start.placed().plus(added.placed()),
                            start.committed().plus(added.committed())),
                    changes,
                    one.end);
        }
    }

    /** Moves all that is booked after a time back to it, where it then has those figures. */
    void setBackTo(Instant time, Figures figures) {
        List<SegmentUntil> segments = segmentsFrom(time);
        segments.subList(0, segments.size() - 1).forEach(one -> cluster.commit.delete(keyOf(one.end)));
        Segment first = segments.get(0).segment;
        Segment segment =
                first.start().from().isAfter(time) ? OpenSegment.emptyFrom(time).stored() : first;
        var changes = new TreeMap<Instant, Figures>(Map.of(time, figures.minus(segment.figuresAt(time))));
        segment.changes()
                .forEach(change ->
                        changes.merge(segment.start().from().plusMillis(change.after()), change.by(), Figures::plus));
        opened = Instants.earlier(opened, time);
        rewrite(segment.start(), changes.headMap(time, true), Instant.MAX);
    }

    /** The figures at a time, and after each later change. */
    NavigableMap<Instant, Figures> figuresFrom(Instant since) {
        var series = new TreeMap<Instant, Figures>(Map.of(since, Figures.NONE));
        for (SegmentUntil one : segmentsFrom(since)) {
            Balance start = one.segment.start();
            Figures figures = start.figures();
            series.put(Instants.later(start.from(), since), figures);
            for (Segment.Change change : one.segment.changes()) {
                figures = figures.plus(change.by());
                series.put(Instants.later(start.from().plusMillis(change.after()), since), figures);
            }
        }
        return series;
    }

    interface SpanVisitor {
        void visit(Figures figures, Instant since, Instant until);
    }

    /** Of a series that {@link #figuresFrom} gave. */
    static void forEachSpan(NavigableMap<Instant, Figures> series, Instant end, SpanVisitor visitor) {
        series.forEach(
                (since, figures) -> visitor.visit(figures, since, requireNonNullElse(series.higherKey(since), end)));
    }

    /** As an amount multiplied by milliseconds. */
    public Amount heldBy(Instant time) {
        return time.isBefore(opened)
                ? Amount.NONE
                : segmentsFrom(time, 1).get(0).segment.accruedBy(time, Balance.Basis.HELD);
    }

    private static Balance advanced(Balance start, SortedMap<Instant, Figures> changes, Instant until) {
        var segment = new OpenSegment(new Segment(start, List.of()));
        changes.forEach(segment::add);
        return segment.next(until, changes.values().stream().reduce(start.figures(), Figures::plus))
                .stored()
                .start();
    }

    private void rewrite(Balance start, SortedMap<Instant, Figures> changes, Instant end) {
        var segment = new OpenSegment(new Segment(start, List.of()));
        Figures figures = start.figures();
        for (var change : changes.entrySet()) {
            if (!change.getValue().equals(Figures.NONE)) {
                figures = figures.plus(change.getValue());
                segment = append(segment, change.getKey(), change.getValue(), figures);
            }
        }
        if (end.equals(Instant.MAX)) {
            latest = segment;
        } else {
            store(segment, end);
        }
    }

    private OpenSegment append(OpenSegment segment, Instant time, Figures change, Figures after) {
        if (!segment.isFullAt(time)) {
            segment.add(time, change);
            return segment;
        }
        store(segment, time);
        return segment.next(time, after);
    }

    /** An application's segments in a gap are read again for its run, whether or not they can be asked about. */
    private void store(OpenSegment segment, Instant end) {
        if (cluster.config.keeps(segment.from(), end)
                || (AccountRow.isMetered(subject) && cluster.gaps.earliest().isPresent())) {
            cluster.commit.putFinal(keyOf(end), segment.stored());
        }
    }

    /** Those that end after a time. */
    private List<SegmentUntil> segmentsFrom(Instant time) {
        return segmentsFrom(time, Integer.MAX_VALUE);
    }

    /** The first so many full ones, and the latest. */
    private List<SegmentUntil> segmentsFrom(Instant time, int most) {
        var segments = new ArrayList<SegmentUntil>();
        if (time.isBefore(latest.from())) {
            cluster.commit
                    .rows(StoreKeys.segments(cluster.name, subject), StoreKeys.ascending(time.toEpochMilli()), most)
                    .forEach(row -> segments.add(
                            new SegmentUntil(row.value(), Instant.ofEpochMilli(Long.parseLong(row.name())))));
        }
        segments.add(new SegmentUntil(latest.stored(), Instant.MAX));
        return segments;
    }

    private Key<Segment> keyOf(Instant end) {
        return StoreKeys.segments(cluster.name, subject).key(StoreKeys.ascending(end.toEpochMilli()));
    }

    /**
     * The meter of a run that ends, or has come, so far, now that the gap's pods are in the history.
     *
     * @param running the run's meter, which counted them as they arrived
     * @param previousEnd when the run before it ended, if that was in the gap
     */
    public Account.Meter remeter(Provisional gap, Account.Meter running, @Nullable Instant previousEnd, Instant until) {
        Account.Meter meter = gap.meter();
        Instant gapSince = gap.gapSince();
        boolean beganBefore = previousEnd == null
                && meter != null
                && !meter.read()
                && meter.since().equals(running.since())
                && !meter.since().isAfter(gapSince);
        Instant since = running.since();
        if (!beganBefore) {
            since = previousEnd != null
                    ? startAfter(previousEnd, since)
                    : Instants.earlier(since, requireNonNullElse(gap.backdatedTo(), since));
        }
        since = Instants.earlier(since, until);
        Amount peak = figuresFrom(Instants.later(since, gapSince)).headMap(until).values().stream()
                .map(Figures::held)
                .reduce(beganBefore ? requireNonNull(meter).peak() : Amount.NONE, Amount::max);
        Amount base = since.isBefore(gapSince) && since.equals(running.since()) ? running.base() : heldBy(since);
        return new Account.Meter(since, base, peak, running.read());
    }

    /** A run that follows another began when it first had figures, or when it was first seen. */
    private Instant startAfter(Instant previousEnd, Instant seen) {
        Instant latest = Instants.later(seen, previousEnd);
        return figuresFrom(previousEnd).headMap(latest).entrySet().stream()
                .filter(step -> !step.getValue().equals(Figures.NONE))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(latest);
    }
}
