package io.podledger.aggregate.internal.projection;

import io.podledger.model.Instants;
import static java.util.Objects.requireNonNull;
import org.jspecify.annotations.Nullable;
import io.podledger.aggregate.ledger.Account;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.ledger.Balance;
import io.podledger.aggregate.ledger.Stretch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.store.Key;
import io.podledger.model.Amount;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;

/** An account's pages: the latest, which is still being filled, and the full ones, which are entries of their own. */
final class Folio {
    /** A page, and when it ends: never, if it is the latest. */
    private record Leaf(Stretch page, Instant end) {}

    private final ClusterState cluster;
    private final Subject subject;
    private Instant opened;
    private Page latest;

    Folio(ClusterState cluster, Subject subject, Instant opened, Page latest) {
        this.cluster = cluster;
        this.subject = subject;
        this.opened = opened;
        this.latest = latest;
    }

    Instant opened() {
        return opened;
    }

    Page latest() {
        return latest;
    }

    /** A change that is not before the last one, and the figures that it gives. */
    void append(Instant time, Figures change, Figures after) {
        latest = append(latest, time, change, after);
    }

    /** Changes at any times. It rewrites every page from the earliest on, so they are best gathered first. */
    void insert(NavigableMap<Instant, Figures> late) {
        Instant earliest = late.firstKey();
        List<Leaf> leaves = leavesFrom(earliest);
        if (earliest.isBefore(opened)) {
            leaves.add(0, new Leaf(Page.emptyFrom(earliest).stored(), opened));
            opened = earliest;
        }
        // What the late changes alone add up to.
        Balance added = Page.emptyFrom(earliest).stored().start();
        for (Leaf leaf : leaves) {
            Balance start = leaf.page.start();
            added = advanced(
                    added,
                    late.subMap(added.from(), start.from().isAfter(added.from()) ? start.from() : added.from()),
                    start.from());
            var changes = new TreeMap<>(late.subMap(start.from(), leaf.end));
            leaf.page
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
                    leaf.end);
        }
    }

    /** Moves all that is booked after a time back to it, where it then has those figures. */
    void setBackTo(Instant time, Figures figures) {
        List<Leaf> leaves = leavesFrom(time);
        leaves.subList(0, leaves.size() - 1).forEach(leaf -> cluster.commit.delete(keyOf(leaf.end)));
        Stretch first = leaves.get(0).page;
        Stretch page = first.start().from().isAfter(time) ? Page.emptyFrom(time).stored() : first;
        var changes = new TreeMap<Instant, Figures>(Map.of(time, figures.minus(page.figuresAt(time))));
        page.changes()
                .forEach(change ->
                        changes.merge(page.start().from().plusMillis(change.after()), change.by(), Figures::plus));
        opened = Instants.earlier(opened, time);
        rewrite(page.start(), changes.headMap(time, true), Instant.MAX);
    }

    /** The figures at a time, and after each later change. */
    NavigableMap<Instant, Figures> figuresFrom(Instant since) {
        var series = new TreeMap<Instant, Figures>(Map.of(since, Figures.NONE));
        for (Leaf leaf : leavesFrom(since)) {
            Balance start = leaf.page.start();
            Figures figures = start.figures();
            series.put(Instants.later(start.from(), since), figures);
            for (Stretch.Change change : leaf.page.changes()) {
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
    Amount heldBy(Instant time) {
        return time.isBefore(opened)
                ? Amount.NONE
                : leavesFrom(time, 1).get(0).page.accruedBy(time, Balance.Basis.HELD);
    }

    private static Balance advanced(Balance start, SortedMap<Instant, Figures> changes, Instant until) {
        var page = new Page(new Stretch(start, List.of()));
        changes.forEach(page::add);
        return page.next(until, changes.values().stream().reduce(start.figures(), Figures::plus))
                .stored()
                .start();
    }

    private void rewrite(Balance start, SortedMap<Instant, Figures> changes, Instant end) {
        var page = new Page(new Stretch(start, List.of()));
        Figures figures = start.figures();
        for (var change : changes.entrySet()) {
            if (!change.getValue().equals(Figures.NONE)) {
                figures = figures.plus(change.getValue());
                page = append(page, change.getKey(), change.getValue(), figures);
            }
        }
        if (end.equals(Instant.MAX)) {
            latest = page;
        } else {
            store(page, end);
        }
    }

    private Page append(Page page, Instant time, Figures change, Figures after) {
        if (!page.isFullAt(time)) {
            page.add(time, change);
            return page;
        }
        store(page, time);
        return page.next(time, after);
    }

    /** An application's pages in a gap are read again for its run, whether or not they can be asked about. */
    private void store(Page page, Instant end) {
        if (cluster.keeping.keeps(page.from(), end)
                || (AccountRow.isMetered(subject) && cluster.gaps.earliest().isPresent())) {
            cluster.commit.putFinal(keyOf(end), page.stored());
        }
    }

    /** Those that end after a time. */
    private List<Leaf> leavesFrom(Instant time) {
        return leavesFrom(time, Integer.MAX_VALUE);
    }

    /** The first so many full ones, and the latest. */
    private List<Leaf> leavesFrom(Instant time, int most) {
        var leaves = new ArrayList<Leaf>();
        if (time.isBefore(latest.from())) {
            cluster.commit
                    .rows(StoreKeys.pages(cluster.name, subject), StoreKeys.ascending(time.toEpochMilli()), most)
                    .forEach(
                            row -> leaves.add(new Leaf(row.value(), Instant.ofEpochMilli(Long.parseLong(row.name())))));
        }
        leaves.add(new Leaf(latest.stored(), Instant.MAX));
        return leaves;
    }

    private Key<Stretch> keyOf(Instant end) {
        return StoreKeys.pages(cluster.name, subject).key(StoreKeys.ascending(end.toEpochMilli()));
    }

/**
     * The meter of a run that ends, or has come, so far, now that the gap's pods are in the history.
     *
     * @param running the run's meter, which counted them as they arrived
     * @param previousEnd when the run before it ended, if that was in the gap
     */
    Account.Meter remeter(Provisional gap, Account.Meter running, @Nullable Instant previousEnd, Instant until) {
        Account.Meter meter = gap.meter(); Instant gapSince = gap.gapSince();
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
        Amount base =
                since.isBefore(gapSince) && since.equals(running.since()) ? running.base() : heldBy(since);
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
