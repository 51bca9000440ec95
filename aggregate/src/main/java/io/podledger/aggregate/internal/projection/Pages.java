package io.podledger.aggregate.internal.projection;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Stretch;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads an account's history. */
public final class Pages {
    private Pages() {}

    /** The page that a time falls in. */
    public static Stretch at(Account account, Instant time, StoreReader store, String cluster, Subject subject) {
        if (!time.isBefore(account.latest().start().from())) {
            return account.latest();
        } else if (time.isBefore(account.opened())) {
            return Page.emptyFrom(time).stored();
        }
        List<Row<Stretch>> ending =
                store.rows(StoreKeys.pages(cluster, subject), StoreKeys.ascending(time.toEpochMilli()), 1);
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
            try (Cursor<Stretch> pages =
                    store.scan(StoreKeys.pages(cluster, subject), StoreKeys.ascending(since.toEpochMilli()))) {
                while (pages.hasNext()) {
                    Stretch page = pages.next().value();
                    // A page that was filled after the account was read has what its latest has.
                    if (page.start().from().isAfter(until)
                            || !page.start()
                                    .from()
                                    .isBefore(account.latest().start().from())) {
                        break;
                    }
                    figures = visit(page, figures, since, until, visitor);
                }
            }
        }
        visit(account.latest(), figures, since, until, visitor);
    }

    /** Returns the figures that it leaves. A page's first change is in its balance. */
    private static Figures visit(Stretch page, Figures first, Instant since, Instant until, ChangeVisitor visitor) {
        var steps = new TreeMap<Instant, Figures>(
                Map.of(page.start().from(), page.start().figures()));
        page.changes()
                .forEach(change -> steps.put(
                        page.start().from().plusMillis(change.after()),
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
