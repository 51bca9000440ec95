package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.output.HeartbeatRecord;
import io.podledger.model.output.Rejection;
import io.podledger.model.span.LabelChange;
import io.podledger.model.span.WatchScope;
import java.time.Instant;
import java.util.Objects;
import java.util.TreeSet;

/** Follows the markers: who publishes, which lists are open, how each watch stands, and which times were blind. */
public final class Markers {
    private final ClusterState cluster;

    public Markers(ClusterState cluster) {
        this.cluster = cluster;
    }

    /** What an event says just by arriving: that a new ingester has taken over, or that a silence has ended. */
    public void noteArrival(Event.Fenced event) {
        ClusterEntry entry = cluster.entry();
        if (event instanceof Event.Marker marker && marker.epoch() != entry.epoch()) {
            handOver(marker);
        } else if (cluster.now().toEpochMilli() - cluster.before().toEpochMilli() > Event.MAX_SILENCE.toMillis()
                && entry.source().origin() != Source.Origin.SIMULATED) {
            // A simulation misses nothing while it is silent, and its past would otherwise be mostly heartbeats.
            entry.watches().forEach((kind, watch) -> {
                if (watch.status().equals(KindStatus.LIVE)) {
                    cluster.gaps.record(kind, cluster.before());
                }
            });
        }
    }

    public void apply(Event.Marker marker) {
        if (marker instanceof Event.SyncStart start) {
            Instant unread = cluster.warnings().unreadSince();
            if (unread != null && start.kind().equals(GroupKind.POD)) {
                // A full sync begins so, and brings again what is still unreadable.
                cluster.gaps.record(GroupKind.POD, unread);
                cluster.setUnreadSince(null);
            }
            cluster.progress.listed.clear(start.kind());
            var list = new Watch.OpenList(start.sync(), cluster.sequence(), start.namespaces());
            update(start.kind(), cluster.watch(start.kind()).listing(list));
        } else if (marker instanceof Event.SyncEnd end) {
            close(end);
        } else if (marker instanceof Event.Heartbeat heartbeat) {
            cluster.setClockSkew(heartbeat.clockSkewSeconds());
            var kinds = new TreeSet<>(cluster.entry().watches().keySet());
            kinds.addAll(heartbeat.kinds().keySet());
            kinds.forEach(kind -> report(kind, heartbeat.kinds().getOrDefault(kind, KindStatus.UNWATCHED)));
        }
    }

    /** Counts an object for the open list, once. The offset is that of the last event about it, or -1. */
    public void noteSeen(Event.Seen event, long touched) {
        Watch.OpenList list = event.action() == Event.Action.LIST
                ? cluster.watch(event.kind()).list()
                : null;
        if (list != null && touched < list.offset()) {
            cluster.progress.listed.add(event.kind(), 1);
        }
    }

    /** The records begin when the first sync is whole. */
    public void openIfSynced() {
        if (cluster.hasChanged() && !cluster.isSynced() && isWhole()) {
            cluster.enter(ClusterEntry.Phase.ANNOUNCING_APPLICATIONS, null);
            cluster.progress.opened = cluster.now();
            cluster.entry()
                    .watches()
                    .forEach((kind, watch) ->
                            cluster.set(kind, watch.withBlindSince(watch.outdates(null) ? cluster.now() : null)));
        }
    }

    public void publishHeartbeat() {
        ClusterEntry entry = cluster.entry();
        cluster.commit.announce(
                Topic.HEARTBEATS,
                cluster.name + "/",
                new HeartbeatRecord(
                        cluster.name,
                        cluster.now(),
                        entry.phase() == ClusterEntry.Phase.OPEN,
                        entry.epoch(),
                        entry.source(),
                        entry.kinds(),
                        entry.clockSkewSeconds(),
                        cluster.position(),
                        cluster.warnings().unreadSince(),
                        cluster.warnings().lastCorrection()));
    }

    // A kind that is missing, forbidden or failing holds nothing up, unless it is Pod.
    private boolean isWhole() {
        boolean listed = cluster.watch(GroupKind.POD).status().equals(KindStatus.LIVE)
                && cluster.entry().kinds().values().stream()
                        .noneMatch(kind -> kind.reason() == KindStatus.Reason.SYNCING);
        return listed || cluster.entry().isRetired();
    }

    private void handOver(Event.Marker marker) {
        Source earlier = cluster.entry().source();
        if (cluster.entry().isRetired()) {
            // It was taken to hold nothing since then, which now proves wrong.
            cluster.gaps.record(GroupKind.POD, cluster.before());
        }
        if (!Objects.equals(marker.source().namespaces(), earlier.namespaces())) {
            Range<WatchScope> scopes = StoreKeys.watched(cluster.name);
            if (cluster.commit.rows(scopes, null, 1).isEmpty()) {
                cluster.commit.put(
                        scopes.key(StoreKeys.ascending(0)), new WatchScope(Instant.EPOCH, earlier.namespaces()));
            }
            cluster.commit.put(
                    scopes.key(StoreKeys.ascending(cluster.sequence())),
                    new WatchScope(cluster.now(), marker.source().namespaces()));
            cluster.gaps.scopeChanged();
        }
        if (!marker.source().teamLabel().equals(earlier.teamLabel())) {
            Key<LabelChange> change = StoreKeys.labelChanges(cluster.name).key(StoreKeys.ascending(cluster.sequence()));
            cluster.commit.put(
                    change,
                    new LabelChange(
                            cluster.now(), earlier.teamLabel(), marker.source().teamLabel()));
            cluster.timers.expireLater(change);
        }

        cluster.handOver(marker.epoch(), marker.source().after(earlier));
        cluster.entry().watches().forEach((kind, watch) -> update(kind, watch.handedOver()));
    }

    private void close(Event.SyncEnd end) {
        Watch watch = cluster.watch(end.kind());
        Watch.OpenList list = watch.list();
        if (list == null || list.sync() != end.sync()) {
            return;
        }
        long listed = cluster.progress.listed.of(end.kind());
        cluster.progress.listed.clear(end.kind());
        if (listed < end.count()) {
            var problem = new Problem(
                    "count",
                    "the list of " + end.kind() + " brought " + listed + " of " + end.count()
                            + " objects, so it removes nothing");
            cluster.reject(Rejection.ofRecord(cluster.name, problem, cluster.position()));
            update(end.kind(), watch.listed(false));
            return;
        }
        Key<Instant> followed = StoreKeys.followedSince(cluster.name, end.kind());
        if (cluster.commit.get(followed) == null) {
            cluster.commit.put(followed, cluster.now());
        }
        cluster.recounts.listed(end.kind(), list);
        cluster.progress.objects.add(end.kind(), Math.max(0, listed - cluster.progress.objects.of(end.kind())));
        // Mostly the list had all that is stored, and there is nothing to look for.
        Watch.Sweep sweep = cluster.progress.objects.of(end.kind()) > listed
                ? new Watch.Sweep(list.offset(), list.namespaces(), false, null)
                : null;
        update(end.kind(), watch.listed(true).sweeping(sweep));
    }

    private void report(GroupKind kind, KindStatus status) {
        Watch watch = cluster.watch(kind).reporting(status);
        boolean unwatched = status.state() == KindStatus.State.UNWATCHED;
        if ((unwatched || status.state() == KindStatus.State.ABSENT)
                && cluster.progress.objects.of(kind) > 0
                && watch.sweep() == null) {
            watch = watch.sweeping(new Watch.Sweep(cluster.sequence(), null, unwatched, null));
        }
        update(kind, watch);
    }

    private static boolean resumesSomewhere(KindStatus was, KindStatus is) {
        return is.namespaces() != null
                && (was.namespaces() == null || !is.namespaces().containsAll(was.namespaces()));
    }

    /** Every change to a watch comes through here, so that no blind interval goes unrecorded. */
    void update(GroupKind kind, Watch watch) {
        Instant blindSince = watch.blindSince();
        if (blindSince == null && watch.outdates(null) && cluster.isSynced()) {
            Instant reported = watch.reported().since();
            blindSince = reported != null && reported.isBefore(cluster.before()) ? reported : cluster.before();
        } else if (blindSince != null && !watch.outdates(null)) {
            cluster.gaps.record(kind, blindSince);
            blindSince = null;
        } else if (blindSince != null && resumesSomewhere(cluster.watch(kind).status(), watch.status())) {
            cluster.commit.put(StoreKeys.partlyResumedAt(cluster.name, kind), cluster.now());
        }
        cluster.set(kind, watch.withBlindSince(blindSince));
    }
}
