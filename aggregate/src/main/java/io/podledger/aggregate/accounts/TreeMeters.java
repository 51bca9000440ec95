package io.podledger.aggregate.accounts;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.MeterReading;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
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
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        for (Delta delta : deltas) {
            if (delta instanceof Delta.TreeChange change) {
                AccountRow tree = AccountRow.ofTree(namespace, change.parent());
                tree.add(Figures.ofPods(change.held(), Amount.NONE));
                if (change.first()) {
                    // The name may have been another's, whose account is still kept.
                    tree.restartMeter();
                }
            } else if (delta instanceof Delta.Adopted adopted) {
                takeOver(namespace, adopted);
            }
        }
    }

    /** What falls in a gap goes into the trees' segments, since their meters will be worked out again from those. */
    private void takeOver(NamespaceState namespace, Delta.Adopted adopted) {
        AccountRow member =
                AccountRow.of(namespace, AccountRow.metered(namespace, adopted.application(), adopted.withTree()));
        AccountHistory history = member.settled();
        Account.Meter meter = member.meter();
        if (history == null || meter == null) {
            return;
        }
        Instant now = namespace.cluster.now();
        Instant gapSince = namespace.cluster.gaps.earliest().orElse(null);
        Instant since = gapSince == null ? now : Instants.later(gapSince, corrections.startOfRun(member, meter));
        for (AppRef tree : adopted.trees()) {
            if (gapSince == null || meter.since().isBefore(gapSince)) {
                AccountRow.ofTree(namespace, tree)
                        .takeOver(new MeterReading(
                                meter.since(), history.heldBy(since).minus(meter.base()), meter.peak()));
            }
            AccountHistory.forEachSpan(
                    history.figuresFrom(since),
                    now,
                    (figures, from, until) -> corrections.backdateTree(namespace, tree, figures.held(), from, until));
        }
    }
}
