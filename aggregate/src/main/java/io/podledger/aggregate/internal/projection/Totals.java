package io.podledger.aggregate.internal.projection;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.internal.books.ApplicationBook;
import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Figures;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sums a namespace's figures, and decides which records of the two tables have changed. */
public final class Totals implements Projection {
    private final FirstRecords firstRecords;

    public Totals(ClusterBook books) {
        this.firstRecords = new FirstRecords(books);
    }

    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        for (Posting posting : postings) {
            if (posting instanceof Posting.Change change) {
                book.figures = book.figures.plus(change.figures());
            } else if (posting instanceof Posting.Recounted recounted) {
                Figures sum =
                        recounted.whole().stream().map(Posting.Change::figures).reduce(Figures.NONE, Figures::plus);
                if (!sum.equals(book.figures)) {
                    book.foundWrong("totals");
                    book.figures = sum;
                }
            } else if (posting instanceof Posting.Restated restated) {
                restate(book.name, restated.application(), restated.before());
            }
        }
        if (book.figures.hasNegative() || !(book.hasObjects() || book.figures.equals(Figures.NONE))) {
            book.foundWrong("totals");
        }
        if (!book.hasObjects()) {
            book.close();
        } else if (before == null || showsChange(before, requireNonNull(book.entry()))) {
            book.restamp();
        }
    }

    @Override
    public void afterEvent() {
        firstRecords.advance();
    }

    private static void restate(
            NamespaceKey namespace, ApplicationBook application, @Nullable ApplicationEntry before) {
        if (!application.exists()) {
            application.close();
        } else if (before == null || showsChange(namespace, before, requireNonNull(application.entry()))) {
            application.restamp();
            if (isNewVersion(
                    before == null ? null : before.defined(),
                    requireNonNull(application.entry()).defined())) {
                // A scheduler waits for this record's position.
                application.publishNow();
            }
        }
    }

    /** Whether it is a new object, or an edit to one. */
    private static boolean isNewVersion(ApplicationEntry.@Nullable Defined was, ApplicationEntry.@Nullable Defined is) {
        return is != null
                && (was == null || !was.uid().equals(is.uid()) || !Objects.equals(was.generation(), is.generation()));
    }

    /** Most changes show without making either record. */
    private static boolean showsChange(NamespaceKey namespace, ApplicationEntry was, ApplicationEntry is) {
        return !was.held().capped().equals(is.held().capped())
                || !was.placed().capped().equals(is.placed().capped())
                || !was.toRecord(namespace).equals(is.toRecord(namespace));
    }

    private static boolean showsChange(NamespaceEntry was, NamespaceEntry is) {
        return was.unreadable() != is.unreadable()
                || !Objects.equals(was.waiting(), is.waiting())
                || !was.figures().capped().equals(is.figures().capped())
                || (!(was.quotas().isEmpty() && is.quotas().isEmpty())
                        && !(was.quotas().equals(is.quotas())
                                && was.wholeUse().equals(is.wholeUse())
                                && was.counted().equals(is.counted()))
                        && !was.quotaRecords().equals(is.quotaRecords()));
    }
}
