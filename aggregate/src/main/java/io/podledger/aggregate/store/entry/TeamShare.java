package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.amount.Figures;
import org.jspecify.annotations.Nullable;

/**
 * What one team has now in one namespace, on one class of node. For the namespace of the nodes, what they offer, as placed.
 *
 * @param nodeClass absent for what is on no node, or on one that is not known
 */
@Stored("namespace team nodeClass figures")
public record TeamShare(
        String namespace, @Nullable String team, @Nullable String nodeClass, Figures figures) {}
