package io.podledger.aggregate.live;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.GroupKind;
import io.podledger.model.output.Correction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One cluster's namespaces, and the change sets of the event in hand. */
public final class Namespaces {
    public final ClusterState cluster;
    private final WorkingSet workingSet;
    private final BiConsumer<ChangeSet, List<Delta>> projections;
    private final Map<NamespaceState, ChangeSet> changeSets = new LinkedHashMap<>(4);

    /** The kinds of which the store had any object during one event. A look for each kind in each namespace would be most of a recount. */
    private record StoredKinds(long sequence, List<GroupKind> kinds) {}

    private StoredKinds stored = new StoredKinds(-1, List.of());

    public Namespaces(ClusterState cluster, WorkingSet workingSet, BiConsumer<ChangeSet, List<Delta>> projections) {
        this.cluster = cluster;
        this.workingSet = workingSet;
        this.projections = projections;
    }

    public NamespaceState namespace(String name) {
        return workingSet.namespace(cluster, name);
    }

    public ChangeSet changesTo(NamespaceState state) {
        cluster.commit.changed(state);
        return changeSets.computeIfAbsent(state, ChangeSet::new);
    }

    /** Passes on the deltas of each namespace that has changed, and recounts one that has come out impossible. */
    public void settle() {
        if (!changeSets.isEmpty()) {
            for (ChangeSet changes : changeSets.values()) {
                projections.accept(changes, changes.close());
                if (changes.namespace.retagDue) {
                    var retagged = new ChangeSet(changes.namespace);
                    retagged.since = changes.since;
                    retagged.born = changes.born;
                    Tagging.retagAll(retagged);
                    projections.accept(retagged, retagged.close());
                    changes.namespace.retagDue = false;
                }
                if (changes.namespace.isFoundWrong()) {
                    recount(changes.namespace.name.namespace());
                }
            }
            changeSets.clear();
        }
    }

    /** Repairs whatever differs from the namespace's objects, and announces that. Returns how many objects there are. */
    public int recount(String namespace) {
        return recount(
                namespace,
                what -> cluster.announce(new Correction(
                        Correction.Cause.RECOUNT,
                        cluster.recounts.soundSince(),
                        cluster.now(),
                        cluster.now(),
                        namespace,
                        what)));
    }

    /** The same, but it only passes on which sums differed. */
    public int recount(String namespace, Consumer<String> repaired) {
        var changes = new ChangeSet(namespace(namespace));
        int objects = new Recount(changes).run(storedKinds());
        projections.accept(changes, changes.close());
        changes.namespace.takeFindings().ifPresent(what -> {
            cluster.commit.changed(changes.namespace);
            repaired.accept(what);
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
