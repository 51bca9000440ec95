package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.ledger.Watch;
import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.Judging;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.books.StoredTenancy;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.internal.Review;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.event.Event;
import io.podledger.model.internal.fit.Refusals;
import io.podledger.model.internal.fit.Tenancy;
import io.podledger.model.internal.quota.Refused;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, for a namespace with quotas, which applications are refused their pods. That takes a look at them all, so it is
 * done at heartbeats, by when most that lacked a pod have it.
 */
public final class Reviews implements Projection {
    private final ClusterBook books;
    private final ClusterState cluster;

    /** The last that was due. Starting after it skips the store's tombstones of all before. */
    private @Nullable String reviewed;

    public Reviews(ClusterBook books) {
        this.books = books;
        this.cluster = books.cluster;
    }

    

    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        Review review = book.review;
        boolean wanted = review != null
                ? !review.due()
                : cluster.isDetailed()
                        && !book.quotas().isEmpty()
                        && (before == null || before.quotas().isEmpty() || anyLacksPods(postings));
        if (wanted && book.hasObjects()) {
            book.review = new Review(true, review == null ? null : review.refused());
            cluster.commit.changed(book);
            cluster.commit.insert(
                    StoreKeys.dueReviews(cluster.name).key(StoreKeys.ascending(cluster.sequence()) + "/" + book.name.namespace()),
                    book.name.namespace());
        }
    }

    public void onHeartbeat() {
        if (!cluster.isSynced() || cluster.entry().watches().values().stream().anyMatch(Watch::isReconciling)) {
            return;
        }
        int budget = 4 * Event.SWEEP_STEP;
        for (Iterator<Row<String>> left = cluster.commit
                        .rows(StoreKeys.dueReviews(cluster.name), reviewed, Event.SWEEP_STEP)
                        .iterator();
                budget > 0 && left.hasNext(); ) {
            Row<String> row = left.next();
            reviewed = row.name();
            cluster.commit.delete(StoreKeys.dueReviews(cluster.name).key(row.name()));
            budget -= 1 + review(books.namespace(row.value()));
        }
    }

    /** Returns how many applications it has read. */
    private int review(NamespaceBook book) {
        Review last = book.review;
        if (last == null) {
            return 0;
        }
        StoredTenancy namespace = StoredTenancy.of(book);
        List<? extends Tenancy.Member> members = namespace.members();
        boolean lacking = !book.quotas().isEmpty() && members.stream().anyMatch(member -> member.podsLacking() > 0);
        Refused refused = lacking
                ? Refused.of(Judging.attempt(book, () -> Refusals.in(namespace)).orElse(List.of()))
                : null;
        book.review = lacking ? new Review(false, refused) : null;
        cluster.commit.changed(book);
        if (!Objects.equals(refused, last.refused())) {
            book.restamp();
        }
        return members.size();
    }

    private static boolean anyLacksPods(List<Posting> postings) {
        for (Posting posting : postings) {
            ApplicationEntry entry = posting instanceof Posting.Restated restated
                    ? restated.application().entry()
                    : null;
            if (entry != null && entry.podsLacking() > 0) {
                return true;
            }
        }
        return false;
    }
}
