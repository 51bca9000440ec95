package io.podledger.aggregate.internal.projection;

import io.podledger.model.Instants;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the account of each parent's whole tree, from which its runs are metered. It must see an event before
 * {@link Corrections} does, so that what the event backdates is not also taken over.
 */
public final class TreeMeters implements Projection {
    private final Corrections corrections;

    public TreeMeters(Corrections corrections) {
        this.corrections = corrections;
    }

    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        for (Posting posting : postings) {
            if (posting instanceof Posting.TreeChange change) {
                AccountRow tree = AccountRow.ofTree(book, change.parent());
                tree.post(Figures.ofPods(change.held(), Amount.NONE));
                if (change.first()) {
                    // The name may have been another's, whose account is still kept.
                    tree.restartMeter();
                }
            } else if (posting instanceof Posting.Adopted adopted) {
                takeOver(book, adopted);
            }
        }
    }

    /** What falls in a gap goes into the trees' pages, since their meters will be worked out again from those. */
    private void takeOver(NamespaceBook book, Posting.Adopted adopted) {
        AccountRow member = AccountRow.of(book, AccountRow.metered(book, adopted.application(), adopted.withTree()));
        Folio history = member.settled();
        Account.Meter meter = member.meter();
        if (history == null || meter == null) {
            return;
        }
        Instant now = book.cluster.now();
        Instant gapSince = book.cluster.gaps.earliest().orElse(null);
        Instant since = gapSince == null ? now : Instants.later(gapSince, corrections.startOfRun(member, meter));
        for (AppRef tree : adopted.trees()) {
            if (gapSince == null || meter.since().isBefore(gapSince)) {
                AccountRow.ofTree(book, tree)
                        .takeOver(new MeterReading(
                                meter.since(), history.heldBy(since).minus(meter.base()), meter.peak()));
            }
            Folio.forEachSpan(
                    history.figuresFrom(since),
                    now,
                    (figures, from, until) -> corrections.backdateTree(book, tree, figures.held(), from, until));
        }
    }
}
