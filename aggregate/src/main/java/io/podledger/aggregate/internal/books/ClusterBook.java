package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.sync.ClusterState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** One cluster's namespaces, and the journals of the event in hand. */
public final class ClusterBook {
    public final ClusterState cluster;
    private final WorkingSet workingSet;
    private final Map<NamespaceBook, Journal> journals = new LinkedHashMap<>(4);

    public ClusterBook(ClusterState cluster, WorkingSet workingSet) {
        this.cluster = cluster;
        this.workingSet = workingSet;
    }

    public NamespaceBook namespace(String name) {
        return workingSet.namespace(cluster, name);
    }

    Journal journal(NamespaceBook book) {
        return journals.computeIfAbsent(book, Journal::new);
    }

    /** Passes on the postings of each namespace that has changed since the last time. */
    public void settle(BiConsumer<Journal, List<Posting>> projections) {
        if (!journals.isEmpty()) {
            journals.values().forEach(journal -> projections.accept(journal, journal.close()));
            journals.clear();
        }
    }
}
