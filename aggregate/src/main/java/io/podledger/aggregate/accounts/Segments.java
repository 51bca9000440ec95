package io.podledger.aggregate.accounts;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Segment;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.model.Failure;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads an account's history. */
public final class Segments {
    private Segments() {}

    /** The segment that a time falls in. */
    public static Segment at(Account account, Instant time, StoreReader store, String cluster, Subject subject) {
        if (!time.isBefore(account.latest().start().from())) {
            return account.latest();
        } else if (time.isBefore(account.opened())) {
            return OpenSegment.emptyFrom(time).stored();
        }
        List<Row<Segment>> ending =
                store.rows(StoreKeys.segments(cluster, subject), StoreKeys.ascending(time.toEpochMilli()), 1);
        if (ending.isEmpty() || ending.get(0).value().start().from().isAfter(time)) {
            throw Failure.outOfRange("the history of " + time + " has expired: `podledger replay` can recompute it");
        }
        return ending.get(0).value();
    }

    public interface ChangeVisitor {
        void visit(Instant at, Figures before, Figures after);
    }

    /** Those after one time, up to and including another, in order. */
    public static void forEachChange(
            Account account,
            Instant since,
            Instant until,
            StoreReader store,
            String cluster,
            Subject subject,
            ChangeVisitor visitor) {
        Figures figures = at(account, since, store, cluster, subject).figuresAt(since);
        if (since.isBefore(account.latest().start().from())) {
            try (Cursor<Segment> segments =
                    store.scan(StoreKeys.segments(cluster, subject), StoreKeys.ascending(since.toEpochMilli()))) {
                while (segments.hasNext()) {
                    Segment segment = segments.next().value();
                    // A segment that was filled after the account was read has what its latest has.
                    if (segment.start().from().isAfter(until)
                            || !segment.start()
                                    .from()
                                    .isBefore(account.latest().start().from())) {
                        break;
                    }
                    figures = visit(segment, figures, since, until, visitor);
                }
            }
        }
        visit(account.latest(), figures, since, until, visitor);
    }

    /** Returns the figures that it leaves. A segment's first change is in its balance. */
    private static Figures visit(Segment segment, Figures first, Instant since, Instant until, ChangeVisitor visitor) {
        var steps = new TreeMap<Instant, Figures>(
                Map.of(segment.start().from(), segment.start().figures()));
        segment.changes()
                .forEach(change -> steps.put(
                        segment.start().from().plusMillis(change.after()),
                        requireNonNull(steps.lastEntry()).getValue().plus(change.by())));
        Figures figures = first;
        for (var step : steps.subMap(since, false, until, true).entrySet()) {
            if (!step.getValue().equals(figures)) {
                visitor.visit(step.getKey(), figures, step.getValue());
            }
            figures = step.getValue();
        }
        return figures;
    }
}
