package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How one cluster stands on one partition. Read it before the figures, so that it never claims too much. */
public record SyncStatus(
        String cluster,
        ClusterEntry entry,
        ProgressEntry progress,
        @Nullable Long standbyLag,
        ClusterWarnings warnings) {
    /** Beyond this, a ledger's clock that is ahead of ours says nothing about how fresh it is. */
    private static final Duration MAX_LEAD = Duration.ofMinutes(5);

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
        KindStatus pods = sync == null ? null : sync.entry.kinds().get(GroupKind.POD);
        String why = pods != null && pods.reason() == KindStatus.Reason.FORBIDDEN
                ? ": ingest is forbidden to list and watch pods"
                : ": `podledger status` shows how far it has come";
        throw Failure.unavailable("the first sync of cluster " + cluster + " has not finished" + why);
    }

    public boolean isSynced() {
        return entry.phase() == ClusterEntry.Phase.OPEN;
    }

    public boolean isSilent(Instant now) {
        return !entry.isRetired()
                && (progress.clock().isBefore(now.minus(Event.MAX_SILENCE))
                        || progress.clock().isAfter(now.plus(MAX_LEAD)));
    }

    public Freshness freshness(Viewer viewer, @Nullable String namespace) {
        Instant now = viewer.now();
        var staleKinds = new TreeMap<GroupKind, KindStatus>();
        boolean stale = isSilent(now) || standbyLag != null || warnings.unreadSince() != null;
        for (var watch : entry.watches().entrySet()) {
            KindStatus own = watch.getValue().status();
            KindStatus status = own.isStale() ? viewer.grant().narrow(cluster, own) : own;
            if (namespace == null ? status.isStale() : status.isStaleIn(namespace)) {
                staleKinds.put(watch.getKey(), status);
                stale |= watch.getValue().outdates(namespace);
            }
        }
        long age = Math.max(0, Duration.between(progress.clock(), now).toSeconds());
        return new Freshness(
                progress.clock(),
                age,
                stale,
                staleKinds,
                standbyLag,
                entry.source().origin());
    }
}
