package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.internal.sync.Timers;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Stretch;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.model.AppRef;
import io.podledger.model.output.Figures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps an account for each team, application and parent in a namespace, from which any past figure follows. */
public final class History implements Projection, Timers.Pruner {
    private final ClusterBook books;

    /** An account takes one event's changes as one, so that a pod that is replaced raises no peak. */
    private final Map<AccountRow, Figures> changes = new LinkedHashMap<>(8);

    public History(ClusterBook books) {
        this.books = books;
    }

    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        for (Posting posting : postings) {
            if (posting instanceof Posting.Change change && !change.figures().equals(Figures.NONE)) {
                add(book, change);
            } else if (posting instanceof Posting.Reparented moved) {
                addToParent(book, moved.from(), moved.figures().negated());
                addToParent(book, moved.to(), moved.figures());
            } else if (posting instanceof Posting.Relabelled moved) {
                add(AccountRow.ofTeam(book, moved.from()), moved.figures().negated());
                add(AccountRow.ofTeam(book, moved.to()), moved.figures());
            }
        }
        changes.forEach(AccountRow::post);
        changes.clear();
        for (Posting posting : postings) {
            if (posting instanceof Posting.Restated restated && restated.before() == null) {
                // The name may have been another's, whose account is still kept.
                AccountRow.ofApplication(book, restated.application().name).restartMeter();
            }
        }
    }

    @Override
    public int prune(Timer.Prune timer, int most) {
        ClusterState cluster = books.cluster;
        Range<Stretch> pages = StoreKeys.pages(cluster.name, timer.account());
        String limit = StoreKeys.ascending(timer.endedBefore().toEpochMilli());
        var expired = new ArrayList<String>();
        try (Cursor<Stretch> rows = cluster.commit.scan(pages, null)) {
            for (String end = nextName(rows);
                    end != null && end.compareTo(limit) < 0 && expired.size() < most;
                    end = nextName(rows)) {
                expired.add(end);
            }
        }
        expired.forEach(end -> cluster.commit.delete(pages.key(end)));
        if (expired.size() == most) {
            cluster.timers.set(timer);
        } else {
            books.namespace(timer.account().namespace())
                    .row(new AccountRow.Id(timer.account()))
                    .closeIfEmptySince(timer.endedBefore().minusMillis(1));
        }
        return expired.size();
    }

    private void add(NamespaceBook book, Posting.Change change) {
        add(AccountRow.ofApplication(book, change.application()), change.figures());
        add(AccountRow.ofTeam(book, change.team().name()), change.figures());
        addToParent(book, change.parent(), change.figures());
        if (change.pod() != null && book.cluster.retention.pods()) {
            add(AccountRow.ofPod(book, change.application(), change.pod()), change.figures());
        }
    }

    private void addToParent(NamespaceBook book, @Nullable AppRef parent, Figures figures) {
        if (parent != null) {
            add(AccountRow.ofParent(book, parent), figures);
        }
    }

    private void add(AccountRow account, Figures figures) {
        changes.merge(account, figures, Figures::plus);
    }

    private static @Nullable String nextName(Cursor<Stretch> rows) {
        return rows.hasNext() ? rows.next().name() : null;
    }
}
