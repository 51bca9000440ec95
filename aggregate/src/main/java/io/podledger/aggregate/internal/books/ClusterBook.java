package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.model.GroupKind;
import io.podledger.model.internal.Correction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** One cluster's namespaces, and the journals of the event in hand. */
public final class ClusterBook {
    public final ClusterState cluster;
    private final WorkingSet workingSet;
    private final BiConsumer<Journal, List<Posting>> projections;
    private final Map<NamespaceBook, Journal> journals = new LinkedHashMap<>(4);

    /** The kinds of which the store had any object during one event. A look for each kind in each namespace would be most of a recount. */
    private record StoredKinds(long sequence, List<GroupKind> kinds) {}

    private StoredKinds stored = new StoredKinds(-1, List.of());

    public ClusterBook(ClusterState cluster, WorkingSet workingSet, BiConsumer<Journal, List<Posting>> projections) {
        this.cluster = cluster;
        this.workingSet = workingSet;
        this.projections = projections;
    }

    public NamespaceBook namespace(String name) {
        return workingSet.namespace(cluster, name);
    }

    Journal journal(NamespaceBook book) {
        cluster.commit.changed(book);
        return journals.computeIfAbsent(book, Journal::new);
    }

    /** Passes on the postings of each namespace that has changed, and recounts one that has come out impossible. */
    public void settle() {
        if (!journals.isEmpty()) {
            for (Journal journal : journals.values()) {
                projections.accept(journal, journal.close());
                if (journal.book.retagDue) {
                    var retagged = new Journal(journal.book);
                    retagged.since = journal.since;
                    Tagging.retagAll(retagged);
                    projections.accept(retagged, retagged.close());
                    journal.book.retagDue = false;
                }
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
        int objects = new Recount(journal).run(storedKinds());
        projections.accept(journal, journal.close());
        journal.book.takeFindings().ifPresent(what -> {
            cluster.commit.changed(journal.book);
            cluster.announce(new Correction(
                    Correction.Cause.RECOUNT,
                    cluster.recounts.soundSince(),
                    cluster.now(),
                    cluster.now(),
                    namespace,
                    what));
        });
        return objects;
    }

    /** The counts may be among what is wrong, so a kind that is counted as none is looked for. */
    private Set<GroupKind> storedKinds() {
        if (stored.sequence != cluster.sequence()) {
            stored = new StoredKinds(
                    cluster.sequence(),
                    cluster.entry().watches().keySet().stream()
                            .filter(kind -> !cluster.commit
                                    .rows(StoreKeys.objects(cluster.name, kind), null, 1)
                                    .isEmpty())
                            .toList());
        }
        var kinds = new TreeSet<>(stored.kinds);
        kinds.addAll(cluster.progress.objects.toMap().keySet());
        return kinds;
    }
}
