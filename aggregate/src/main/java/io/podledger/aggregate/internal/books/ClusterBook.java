package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.model.internal.Correction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** One cluster's namespaces, and the journals of the event in hand. */
public final class ClusterBook {
    public final ClusterState cluster;
    private final WorkingSet workingSet;
    private final BiConsumer<Journal, List<Posting>> projections;
    private final Map<NamespaceBook, Journal> journals = new LinkedHashMap<>(4);

    public ClusterBook(ClusterState cluster, WorkingSet workingSet, BiConsumer<Journal, List<Posting>> projections) {
        this.cluster = cluster;
        this.workingSet = workingSet;
        this.projections = projections;
    }

    public NamespaceBook namespace(String name) {
        return workingSet.namespace(cluster, name);
    }

    Journal journal(NamespaceBook book) {
        return journals.computeIfAbsent(book, Journal::new);
    }

    /** Passes on the postings of each namespace that has changed, and recounts one that has come out impossible. */
    public void settle() {
        if (!journals.isEmpty()) {
            for (Journal journal : journals.values()) {
                projections.accept(journal, journal.close());
                if (journal.book.isFoundWrong()) {
                    recount(journal.book.name.namespace(), false);
                }
            }
            journals.clear();
        }
    }

    /** Repairs whatever differs from the namespace's objects, and announces that. Returns how many objects there are. */
    public int recount(String namespace, boolean suspect) {
        var journal = new Journal(namespace(namespace));
        if (suspect) {
            journal.book.foundWrong("accounts");
        }
        int objects = new Recount(journal).run();
        projections.accept(journal, journal.close());
        journal.book
                .takeFindings()
                .ifPresent(what -> cluster.announce(new Correction(
                        Correction.Cause.RECOUNT,
                        cluster.recounts.soundSince(),
                        cluster.now(),
                        cluster.now(),
                        namespace,
                        what)));
        return objects;
    }
}
