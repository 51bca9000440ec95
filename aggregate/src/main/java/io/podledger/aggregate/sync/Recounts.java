package io.podledger.aggregate.sync;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.RecountRound;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Names;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** After each full sync, has every namespace recounted from its objects, a few for each event. */
public final class Recounts {

    private static final int NAMESPACES_AT_ONCE = 32;

    private final ClusterState cluster;
    private RecountRound round;

    Recounts(ClusterState cluster) {
        this.cluster = cluster;
        round = requireNonNullElse(
                cluster.commit.get(StoreKeys.recountRound(cluster.name)), new RecountRound(Map.of(), null, null, null));
    }

    void listed(GroupKind kind, Watch.OpenList list) {
        var lists = new TreeMap<>(round.lists());
        lists.put(kind, list);
        // The first sync has begun from nothing.
        set(
                kind.equals(GroupKind.POD) && cluster.isSynced()
                        ? new RecountRound(lists, round.soundSince(), cluster.now(), null)
                        : new RecountRound(lists, round.soundSince(), round.begun(), round.cursor()));
    }

    /** The recounter takes a namespace, and returns how many objects it has read. */
    public void advance(ToIntFunction<String> recounter) {
        if (round.begun() == null || cluster.entry().watches().values().stream().anyMatch(Watch::isReconciling)) {
            return;
        }

        List<Row<NamespaceEntry>> next =
                cluster.commit.rows(StoreKeys.namespaces(cluster.name), round.cursor(), NAMESPACES_AT_ONCE);
        String cursor = round.cursor();
        int budget = Event.SWEEP_STEP;
        Iterator<Row<NamespaceEntry>> left = next.iterator();
        while (budget > 0 && left.hasNext()) {
            cursor = left.next().name();
            budget -= 1 + recounter.applyAsInt(cursor);
        }
        if (left.hasNext() || next.size() == NAMESPACES_AT_ONCE) {
            set(new RecountRound(round.lists(), round.soundSince(), round.begun(), cursor));
        } else {
            int unused = recounter.applyAsInt(Names.CLUSTER_SCOPE);
            set(new RecountRound(round.lists(), round.begun(), null, null));
        }
    }

    /** Whether a list that should have had it lacked it, and yet no sweep has removed it: it has come back from an old copy of the store. */
    public boolean isLeftOver(ObjectEntry entry) {
        Watch.OpenList list = round.lists().get(entry.object().kind());
        return list != null
                && entry.touched() < list.offset()
                && (list.namespaces() == null
                        || list.namespaces().contains(entry.object().meta().namespace()))
                && !cluster.watch(entry.object().kind()).isReconciling();
    }

    /** A sum that is found wrong may have been so since then. */
    public Instant soundSince() {
        return Instants.earlier(requireNonNullElse(round.soundSince(), cluster.progress.knownSince()), cluster.now());
    }

    private void set(RecountRound changed) {
        round = changed;
        cluster.commit.put(StoreKeys.recountRound(cluster.name), changed);
    }
}
