package io.podledger.aggregate.accounts;

import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.Segment;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.aggregate.sync.Timers;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is done to accounts with no delta: their old segments expire, and a clock that was set back takes them with it. */
public final class AccountUpkeep implements Timers.Pruner {
    private final Namespaces namespaces;
    private final ClusterState cluster;

    /** The last account that has been set back, while some have yet to be. */
    private @Nullable String setBackUntil;

    public AccountUpkeep(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        setBackUntil = cluster.commit.get(StoreKeys.rewindCursor(cluster.name));
    }

    public void clockWasSetBack() {
        setBackUntil = "";
    }

    /** An account that is used meanwhile sets itself back. */
    public void advance() {
        if (setBackUntil == null) {
            return;
        }
        List<Row<Account>> rows = cluster.commit.rows(StoreKeys.accounts(cluster.name), setBackUntil, Event.SWEEP_STEP);
        for (Row<Account> row : rows) {
            Subject subject = StoreKeys.subjectOf(row.name());
            AccountRow.of(namespaces.namespace(subject.namespace()), subject);
        }
        setBackUntil = rows.size() < Event.SWEEP_STEP
                ? null
                : rows.get(rows.size() - 1).name();
        if (setBackUntil == null) {
            cluster.commit.delete(StoreKeys.rewindCursor(cluster.name));
        } else {
            cluster.commit.put(StoreKeys.rewindCursor(cluster.name), setBackUntil);
        }
    }

    @Override
    public int prune(Timer.Prune timer, int most) {
        int removed = 0;
        for (Subject account : withItsShares(timer.account())) {
            removed += pruneSegments(account, timer.endedBefore(), most - removed);
            if (removed >= most) {
                cluster.timers.set(timer);
                return removed;
            }
            boolean closed = AccountRow.of(namespaces.namespace(account.namespace()), account)
                    .closeIfEmptySince(timer.endedBefore().minusMillis(1));
            removed += closed && account.type() == Subject.Type.SHARE ? 1 : 0;
        }
        return removed;
    }

    private List<Subject> withItsShares(Subject account) {
        var accounts = new ArrayList<Subject>();
        if (account.type() == Subject.Type.APPLICATION) {
            cluster.commit
                    .rows(StoreKeys.accounts(cluster.name, Subject.Type.SHARE)
                            .under(account.namespace())
                            .under(account.name()))
                    .forEach(share -> accounts.add(
                            new Subject(Subject.Type.SHARE, account.namespace(), account.name() + "/" + share.name())));
        }
        accounts.add(account);
        return accounts;
    }

    private int pruneSegments(Subject account, Instant endedBefore, int most) {
        Range<Segment> segments = StoreKeys.segments(cluster.name, account);
        String limit = StoreKeys.ascending(endedBefore.toEpochMilli());
        var expired = new ArrayList<String>();
        try (Cursor<Segment> rows = cluster.commit.scan(segments, null)) {
            for (String end = nextName(rows);
                    end != null && end.compareTo(limit) < 0 && expired.size() < most;
                    end = nextName(rows)) {
                expired.add(end);
            }
        }
        expired.forEach(end -> cluster.commit.delete(segments.key(end)));
        return expired.size();
    }

    private static @Nullable String nextName(Cursor<Segment> rows) {
        return rows.hasNext() ? rows.next().name() : null;
    }
}
