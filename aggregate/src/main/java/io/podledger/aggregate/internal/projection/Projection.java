package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.NamespaceRow;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.ledger.NamespaceEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A figure that is computed from postings. There is one for each cluster and partition. What it must remember goes in a
 * {@link NamespaceRow} of its own, or through the cluster's commit, and is then stored exactly once with all the rest.
 */
public interface Projection {
    /**
     * All that one event changed in one namespace.
     *
     * @param before the namespace as it stood before that; absent if it is new
     */
    void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings);

    /** After every event, whether or not it posted anything. */
    default void afterEvent() {}
}
