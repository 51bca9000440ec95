package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sums a namespace's use by class of pod, from which any quota's sum follows. */
public final class Quotas implements Projection {
    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        for (Posting posting : postings) {
            if (posting instanceof Posting.Change change) {
                book.quotaUse = book.quotaUse.plus(change.byClass());
            } else if (posting instanceof Posting.Recounted recounted) {
                QuotaUse sum =
                        recounted.whole().stream().map(Posting.Change::byClass).reduce(QuotaUse.NONE, QuotaUse::plus);
                if (!Set.copyOf(sum.shares()).equals(Set.copyOf(book.quotaUse.shares()))) {
                    book.foundWrong("use of quota");
                    book.quotaUse = sum;
                }
            }
        }
    }
}
