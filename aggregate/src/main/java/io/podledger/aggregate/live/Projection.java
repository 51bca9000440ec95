package io.podledger.aggregate.live;

import io.podledger.aggregate.store.entry.NamespaceEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A figure that is computed from deltas. There is one for each cluster and partition. What it must remember goes in a
 * {@link NamespaceRow} of its own, or through the cluster's commit, and is then stored exactly once with all the rest.
 */
public interface Projection {
    /**
     * All that one event changed in one namespace.
     *
     * @param before the namespace as it stood before that; absent if it is new
     */
    void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas);

    /** After every event, whether or not it posted anything. */
    default void afterEvent() {}
}
