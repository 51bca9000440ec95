package io.podledger.aggregate.internal.projection;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.model.Amount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums what a namespace's suspended applications will ask for. */
public final class Waiting implements Projection {
    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        if (book.waiting == null && !book.cluster.isDetailed()) {
            return;
        }
        Amount sum = requireNonNullElse(book.waiting, Amount.NONE);
        for (Posting posting : postings) {
            if (posting instanceof Posting.WaitingChange change) {
                sum = sum.plus(change.difference());
            } else if (posting instanceof Posting.Recounted recounted
                    && !recounted.waiting().equals(sum)) {
                book.foundWrong("what waits");
                sum = recounted.waiting();
            }
        }
        if (sum.hasNegative()) {
            book.foundWrong("what waits");
        }
        book.waiting = sum;
    }
}
