package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.NamespaceEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums a namespace's use by class of pod, from which any quota's sum follows. */
public final class Quotas implements Projection {
    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        for (Posting posting : postings) {
            if (posting instanceof Posting.Change change) {
                book.quotaUse = book.quotaUse.plus(change.byClass());
            }
        }
    }
}
