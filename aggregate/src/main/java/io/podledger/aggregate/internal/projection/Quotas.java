package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.internal.Counts;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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
        Counts counts = book.counts;
        List<String> counted = counts == null || book.quotas().isEmpty() ? List.of() : counted(book);
        if (counts != null && !counted.equals(counts.counted())) {
            book.counts = new Counts(counts.objects(), counted);
            book.cluster.commit.changed(book);
        }
    }

    private static List<String> counted(NamespaceBook book) {
        var keys = new TreeSet<String>();
        for (QuotaFacts quota : book.quotas().values()) {
            for (String key : quota.hard().keySet()) {
                if (Kinds.countedBy(key)
                        .filter(kind ->
                                book.cluster.entry().follows(kind, book.name.namespace()))
                        .isPresent()) {
                    keys.add(key);
                }
            }
        }
        return List.copyOf(keys);
    }
}
