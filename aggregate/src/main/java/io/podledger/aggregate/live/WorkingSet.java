package io.podledger.aggregate.live;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.NamespaceKey;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** The namespaces that a partition has used last. It is a cache under one budget, so the heap does not grow with the books. */
public final class WorkingSet {
    /** The one used longest ago comes first. */
    private final Map<NamespaceKey, NamespaceState> namespaces = new LinkedHashMap<>(256, 0.75f, true);

    private final LongSupplier budget;
    private long bytes;

    /** The budget is in bytes of heap, and may change. */
    public WorkingSet(LongSupplier budget) {
        this.budget = budget;
    }

    NamespaceState namespace(ClusterState cluster, String name) {
        return namespaces.computeIfAbsent(
                new NamespaceKey(cluster.name, name),
                key -> new NamespaceState(this, cluster, key, cluster.commit.get(StoreKeys.namespace(key))));
    }

    void grow(long more) {
        bytes += more;
    }

    /** So far over its budget that it should not wait for the commit. */
    public boolean isSwollen() {
        return bytes > 2 * budget.getAsLong();
    }

    /** Only when all is written. */
    public void trim() {
        long most = budget.getAsLong();
        for (Iterator<NamespaceState> oldest = namespaces.values().iterator(); bytes > most; oldest.remove()) {
            bytes -= oldest.next().bytes();
        }
    }
}
