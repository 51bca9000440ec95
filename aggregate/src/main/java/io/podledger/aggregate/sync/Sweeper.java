package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import java.util.List;

/** Finds the stored objects that a full list lacked, a few for each event. */
public final class Sweeper {
    /** Takes objects off the books. */
    public interface Remover {
        /** It went while nobody was looking. */
        void vanished(KubeObject object);

        /** It may well exist, but it is no longer followed. */
        void unfollowed(KubeObject object);
    }

    private final ClusterState cluster;
    private final Markers markers;
    private final Remover remover;

    public Sweeper(ClusterState cluster, Markers markers, Remover remover) {
        this.cluster = cluster;
        this.markers = markers;
        this.remover = remover;
    }

    public void advance() {
        if (!cluster.isSweeping()) {
            return;
        }
        int budget = Event.SWEEP_STEP;
        for (var watch : cluster.entry().watches().entrySet()) {
            Watch.Sweep sweep = watch.getValue().sweep();
            if (sweep != null && budget > 0) {
                List<Row<ObjectEntry>> rows =
                        cluster.commit.rows(StoreKeys.objects(cluster.name, watch.getKey()), sweep.cursor(), budget);
                rows.forEach(row -> judge(row.value(), sweep));
                budget -= rows.size();
                Watch.Sweep rest = budget > 0
                        ? null
                        : new Watch.Sweep(
                                sweep.offset(),
                                sweep.namespaces(),
                                sweep.silent(),
                                rows.get(rows.size() - 1).name());
                markers.update(watch.getKey(), watch.getValue().sweeping(rest));
            }
        }
    }

    private void judge(ObjectEntry entry, Watch.Sweep sweep) {
        if (entry.touched() > sweep.offset()) {
            return;
        }
        String namespace = entry.object().meta().namespace();
        List<String> covered = sweep.namespaces();
        if (sweep.silent() || !cluster.entry().source().watches(namespace)) {
            remover.unfollowed(entry.object());
        } else if (covered == null || covered.contains(namespace)) {
            remover.vanished(entry.object());
        }
    }
}
