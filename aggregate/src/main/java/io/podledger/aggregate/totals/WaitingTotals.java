package io.podledger.aggregate.totals;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.model.amount.Amount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums what a namespace's suspended applications will ask for. */
public final class WaitingTotals implements Projection {
    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {

        Amount sum = namespace.waiting;
        for (Delta delta : deltas) {
            if (delta instanceof Delta.WaitingChange change) {
                sum = sum.plus(change.difference());
            } else if (delta instanceof Delta.Recounted recounted
                    && !recounted.waiting().equals(sum)) {
                namespace.foundWrong("what waits");
                sum = recounted.waiting();
            }
        }
        if (sum.hasNegative()) {
            namespace.foundWrong("what waits");
        }
        namespace.waiting = sum;
    }
}
