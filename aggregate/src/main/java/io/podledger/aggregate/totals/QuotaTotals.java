package io.podledger.aggregate.totals;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectCounts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Sums a namespace's use by class of pod, from which any quota's sum follows. */
public final class QuotaTotals implements Projection {
    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Change change) {
                namespace.quotaUse = namespace.quotaUse.plus(change.byClass());
            } else if (delta instanceof Delta.Recounted recounted) {
                QuotaUse sum =
                        recounted.whole().stream().map(Delta.Change::byClass).reduce(QuotaUse.NONE, QuotaUse::plus);
                if (!Set.copyOf(sum.shares()).equals(Set.copyOf(namespace.quotaUse.shares()))) {
                    namespace.foundWrong("use of quota");
                    namespace.quotaUse = sum;
                }
            }
        }
        ObjectCounts counts = namespace.counts;
        List<String> counted = namespace.quotas().isEmpty() ? List.of() : counted(namespace);
        if (!counted.equals(counts.counted())) {
            namespace.counts = new ObjectCounts(counts.objects(), counted);
            namespace.cluster.commit.changed(namespace);
        }
    }

    private static List<String> counted(NamespaceState namespace) {
        var keys = new TreeSet<String>();
        for (QuotaFacts quota : namespace.quotas().values()) {
            for (String key : quota.hard().keySet()) {
                if (Kinds.countedBy(key)
                        .filter(kind -> namespace.cluster.entry().follows(kind, namespace.name.namespace()))
                        .isPresent()) {
                    keys.add(key);
                }
            }
        }
        return List.copyOf(keys);
    }
}
