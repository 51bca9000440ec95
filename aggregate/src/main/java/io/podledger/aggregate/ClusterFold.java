package io.podledger.aggregate;

import io.podledger.aggregate.admission.RefusalReviews;
import io.podledger.aggregate.admission.Reservations;
import io.podledger.aggregate.live.ChangeSet;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.ObjectTracker;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.live.WorkingSet;
import io.podledger.aggregate.runs.Completions;
import io.podledger.aggregate.spans.Spans;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.sync.ClockCheck;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.aggregate.sync.Markers;
import io.podledger.aggregate.sync.Sweeper;
import io.podledger.aggregate.totals.QuotaTotals;
import io.podledger.aggregate.totals.Totals;
import io.podledger.aggregate.totals.WaitingTotals;
import io.podledger.model.Position;
import io.podledger.model.event.Event;
import java.util.List;
import java.util.stream.Stream;

/** Takes one cluster's events through sync, books and projections. */
final class ClusterFold {
    final ClusterState cluster;
    private final Markers markers;
    private final ClockCheck clock;
    private final Sweeper sweeper;
    private final Namespaces namespaces;
    private final ObjectTracker objects;
    private final Spans spans;
    private final Reservations reservations;
    private final RefusalReviews reviews;
    private final List<Projection> projections;
    private boolean uncommitted;

    ClusterFold(ClusterState cluster, WorkingSet workingSet, List<Projection> moreProjections) {
        this.cluster = cluster;
        markers = new Markers(cluster);
        clock = new ClockCheck(cluster);
        namespaces = new Namespaces(cluster, workingSet, this::project);
        objects = new ObjectTracker(namespaces, markers);
        sweeper = new Sweeper(cluster, markers, objects);
        spans = new Spans(namespaces);
        reservations = new Reservations(namespaces);
        reviews = new RefusalReviews(namespaces);
        // A namespace's record shows its quotas, and a completion reads its run's spans.
        projections = Stream.concat(
                        Stream.of(
                                new QuotaTotals(),
                                new WaitingTotals(),
                                new Totals(namespaces),
                                reviews,
                                spans,
                                new Completions(namespaces, spans)),
                        moreProjections.stream())
                .toList();
    }

    void apply(Event.Fenced event, Position position, long sequence) {
        cluster.begin(position, sequence);
        if (clock.check(event)) {
            spans.clockWasSetBack();
        }
        cluster.timers.releaseBefore(event.observedAt(), this::release);
        cluster.advanceTo(event.observedAt());
        markers.noteArrival(event);
        if (event instanceof Event.Seen seen) {
            objects.seen(seen);
        } else if (event instanceof Event.Deleted deleted) {
            objects.deleted(deleted);
        } else if (event instanceof Event.Used used) {
            spans.publishUse(used);
        } else if (event instanceof Event.Marker marker) {
            markers.apply(marker);
        }
        sweeper.advance();
        namespaces.settle();
        markers.openIfSynced();
        projections.forEach(Projection::afterEvent);
        cluster.recounts.advance(namespaces::recount);
        cluster.timers.expire();
        if (event instanceof Event.Heartbeat) {
            spans.onHeartbeat();
            reviews.onHeartbeat();
            markers.publishHeartbeat();
        }
        end();
    }

    void decide(Event.Request request, Position position, long sequence) {
        cluster.begin(position, sequence);
        reservations.decide(request);
        namespaces.settle();
        end();
    }

    /** As of the last event, and with no word of what differed. Returns how many objects it has. */
    int recount(String namespace) {
        int objects = namespaces.recount(namespace, differed -> {});
        end();
        return objects;
    }

    void beforeCommit() {
        if (uncommitted) {
            spans.publishWatermark();
            uncommitted = false;
        }
    }

    private void end() {
        cluster.end();
        uncommitted = true;
    }

    /** It takes effect when it was due, and not when it was noticed. */
    private void release(Timer timer) {
        cluster.advanceTo(timer.due());
        if (timer instanceof Timer.Lapse lapse) {
            reservations.lapse(lapse);
        } else {
            objects.release((Timer.Release) timer);
        }
        namespaces.settle();
    }

    private void project(ChangeSet changes, List<Delta> deltas) {
        for (Projection projection : projections) {
            projection.apply(changes.namespace, changes.before, deltas);
        }
    }
}
