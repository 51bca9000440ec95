package io.podledger.aggregate.ledger;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.output.Rejection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** Follows the markers: reconciles the stored objects with each full list, and records the blind intervals. */
final class Syncs {
    private final Step step;
    private final Timers timers;
    private final ObjectBook objects;

    Syncs(Step step, Timers timers, ObjectBook objects) {
        this.step = step;
        this.timers = timers;
        this.objects = objects;
    }

    /** What an event says just by arriving: that a new ingester has taken over, or that a silence has ended. */
    void noteArrival(Event.Fenced event) {
        if (event instanceof Event.Marker marker && marker.epoch() > step.state.epoch()) {
            if (step.state.isRetired()) {
                // It was taken to hold nothing since then, which now proves wrong.
                recordBlind(GroupKind.POD, step.before);
            }
            if (!Objects.equals(
                    marker.source().namespaces(), step.state.source().namespaces())) {
                Range<Watched> scopes = Keys.watched(step.cluster);
                if (step.store.rows(scopes, null, 1).isEmpty()) {
                    step.store.put(
                            scopes.key(Keys.ascending(0)),
                            new Watched(Instant.EPOCH, step.state.source().namespaces()));
                }
                step.store.put(
                        scopes.key(Keys.ascending(step.position.offset())),
                        new Watched(step.now, marker.source().namespaces()));
            }
            step.state = step.state.from(marker.epoch(), marker.source().after(step.state.source()));
            step.state.watches().forEach((kind, watch) -> update(kind, watch.handedOver()));
        } else if (Duration.between(step.before, step.now).compareTo(Event.MAX_SILENCE) > 0
                && step.state.source().origin() != Source.Origin.SIMULATED) {
            // A simulation misses nothing while it is silent, and its past would otherwise be mostly heartbeats.
            step.state.watches().forEach((kind, watch) -> {
                if (watch.status().equals(KindStatus.LIVE)) {
                    recordBlind(kind, step.before);
                }
            });
        }
    }

    void apply(Event.Marker marker) {
        if (marker instanceof Event.SyncStart start) {
            step.listed.clear(start.kind());
            var list = new Watch.OpenList(start.sync(), step.position.offset(), start.namespaces());
            update(start.kind(), step.state.watch(start.kind()).opening(list));
        } else if (marker instanceof Event.SyncEnd end) {
            close(end);
        } else if (marker instanceof Event.Heartbeat heartbeat) {
            step.state = step.state.withSkew(heartbeat.clockSkewSeconds());
            var kinds = new TreeSet<>(step.state.watches().keySet());
            kinds.addAll(heartbeat.kinds().keySet());
            kinds.forEach(kind -> report(kind, heartbeat.kinds().getOrDefault(kind, KindStatus.UNWATCHED)));
        }
    }

    /** Goes on with the sweeps, within one event's share of the work. */
    void sweep() {
        int budget = Event.SWEEP_STEP;
        for (var entry : step.state.watches().entrySet()) {
            Watch.Sweep sweep = entry.getValue().sweep();
            if (sweep != null && budget > 0) {
                List<Row<ObjectEntry>> rows =
                        step.store.rows(Keys.objects(step.cluster, entry.getKey()), sweep.cursor(), budget);
                rows.forEach(row -> judge(row.value(), sweep));
                budget -= rows.size();
                Watch.Sweep rest = budget > 0
                        ? null
                        : sweep.after(rows.get(rows.size() - 1).name());
                update(entry.getKey(), entry.getValue().sweeping(rest));
            }
        }
    }

    private void judge(ObjectEntry entry, Watch.Sweep sweep) {
        if (entry.touched() > sweep.offset()) {
            return;
        }
        String namespace = entry.object().meta().namespace();
        List<String> covered = sweep.namespaces();
        if (sweep.silent() || !step.state.source().watches(namespace)) {
            objects.close(entry, null);
        } else if (covered == null || covered.contains(namespace)) {
            objects.vanished(entry);
        }
    }

    private void close(Event.SyncEnd end) {
        Watch watch = step.state.watch(end.kind());
        Watch.OpenList list = watch.list();
        if (list == null || list.sync() != end.sync()) {
            return;
        }
        long listed = step.listed.of(end.kind());
        step.listed.clear(end.kind());
        if (listed < end.count()) {
            var problem = new Problem(
                    "count",
                    "the list of " + end.kind() + " brought " + listed + " of " + end.count()
                            + " objects, so it removes nothing");
            step.reject(Rejection.ofRecord(step.cluster, problem, step.position));
            update(end.kind(), watch.closed(false));
            return;
        }
        // Mostly the list had all that is stored, and there is nothing to look for.
        Watch.Sweep sweep =
                stored(end.kind()) > listed ? new Watch.Sweep(list.offset(), list.namespaces(), false, null) : null;
        update(end.kind(), watch.closed(true).sweeping(sweep));
    }

    private void report(GroupKind kind, KindStatus status) {
        Watch watch = step.state.watch(kind).reporting(status);
        boolean unwatched = status.state() == KindStatus.State.UNWATCHED;
        if ((unwatched || status.state() == KindStatus.State.ABSENT) && stored(kind) > 0 && watch.sweep() == null) {
            watch = watch.sweeping(new Watch.Sweep(step.position.offset(), null, unwatched, null));
        }
        update(kind, watch);
    }

    /** Every change to a watch comes through here, so that no blind interval goes unrecorded. */
    private void update(GroupKind kind, Watch watch) {
        Instant blindSince = watch.blindSince();
        if (blindSince == null && watch.outdates(null) && step.isSynced()) {
            Instant reported = watch.reported().since();
            blindSince = reported != null && reported.isBefore(step.before) ? reported : step.before;
        } else if (blindSince != null && !watch.outdates(null)) {
            recordBlind(kind, blindSince);
            blindSince = null;
        }
        step.state = step.state.with(kind, watch.blindFrom(blindSince));
    }

    private void recordBlind(GroupKind kind, Instant since) {
        Key<BlindInterval> key = Keys.blindIntervals(step.cluster)
                .key(Keys.latestFirst(step.now) + "/" + kind + "/" + since.toEpochMilli());
        step.store.put(key, new BlindInterval(kind, since, step.now));
        timers.expireLater(key);
    }

    private long stored(GroupKind kind) {
        return step.objects.of(kind);
    }
}
