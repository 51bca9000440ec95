package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How one cluster stands on one partition. Read it before the figures, so that it never claims too much. */
public record SyncStatus(
        String cluster,
        ClusterEntry entry,
        ProgressEntry progress,
        @Nullable Long standbyLag,
        ClusterWarnings warnings) {

    public static @Nullable SyncStatus find(Replica store, String cluster) {
        ProgressEntry progress = store.get(StoreKeys.progress(cluster));
        ClusterEntry entry = store.get(StoreKeys.clusters().key(cluster));
        return entry == null || progress == null
                ? null
                : new SyncStatus(
                        cluster,
                        entry,
                        progress,
                        store.standbyLag(),
                        requireNonNullElse(store.get(StoreKeys.warnings(cluster)), ClusterWarnings.NONE));
    }

    public static SyncStatus requireSynced(Replica store, String cluster) {
        SyncStatus sync = find(store, cluster);
        if (sync != null && sync.isSynced()) {
            return sync;
        }
        throw unsynced(cluster, sync == null ? null : sync.entry.kinds().get(GroupKind.POD));
    }

    public static Failure unsynced(String cluster, @Nullable KindStatus pods) {
        String why = pods != null && pods.reason() == KindStatus.Reason.FORBIDDEN
                ? ": ingest is forbidden to list and watch pods"
                : ": `podledger status` shows how far it has come";
        return Failure.unavailable("the first sync of cluster " + cluster + " has not finished" + why);
    }

    public boolean isSynced() {
        return entry.phase() == ClusterEntry.Phase.OPEN;
    }

    public boolean isSilent(Instant now) {
        return !entry.isRetired() && Freshness.isSilent(progress.clock(), now);
    }

    public Freshness freshness(Viewer viewer, @Nullable String namespace) {
        Freshness own = Freshness.of(
                cluster, entry.watches(warnings), entry.source().origin(), progress.clock(), viewer, namespace);
        return standbyLag == null
                ? own
                : new Freshness(own.asOf(), own.ageSeconds(), true, own.staleKinds(), standbyLag, own.origin());
    }
}
