package io.podledger.aggregate.internal;

import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.Journal;
import io.podledger.aggregate.internal.books.ObjectBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.books.Reservations;
import io.podledger.aggregate.internal.books.WorkingSet;
import io.podledger.aggregate.internal.projection.AccountUpkeep;
import io.podledger.aggregate.internal.projection.Completions;
import io.podledger.aggregate.internal.projection.Corrections;
import io.podledger.aggregate.internal.projection.Evidence;
import io.podledger.aggregate.internal.projection.History;
import io.podledger.aggregate.internal.projection.Projection;
import io.podledger.aggregate.internal.projection.QuotaHistory;
import io.podledger.aggregate.internal.projection.Quotas;
import io.podledger.aggregate.internal.projection.Reviews;
import io.podledger.aggregate.internal.projection.Totals;
import io.podledger.aggregate.internal.projection.TreeMeters;
import io.podledger.aggregate.internal.projection.Waiting;
import io.podledger.aggregate.internal.sync.ClockCheck;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.internal.sync.Markers;
import io.podledger.aggregate.internal.sync.Sweeper;
import io.podledger.aggregate.ledger.Timer;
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
    private final ClusterBook books;
    private final ObjectBook objects;
    private final Corrections corrections;
    private final AccountUpkeep accounts;
    private final Reservations reservations;
    private final Reviews reviews;
    private final List<Projection> projections;

    ClusterFold(ClusterState cluster, WorkingSet workingSet, List<Projection> moreProjections) {
        this.cluster = cluster;
        markers = new Markers(cluster);
        clock = new ClockCheck(cluster);
        books = new ClusterBook(cluster, workingSet, this::post);
        objects = new ObjectBook(books, markers);
        sweeper = new Sweeper(cluster, markers, objects);
        corrections = new Corrections(books);
        accounts = new AccountUpkeep(books);
        reservations = new Reservations(books, objects);
        reviews = new Reviews(books);
        // A namespace's record shows its quotas, and a completion reads its application's account.
        projections = Stream.concat(
                        Stream.of(
                                new Quotas(),
                                new Waiting(),
                                new Totals(books),
                                new QuotaHistory(),
                                reviews,
                                new TreeMeters(corrections),
                                corrections,
                                new History(),
                                new Evidence(),
                                new Completions(books, corrections)),
                        moreProjections.stream())
                .toList();
    }

    void apply(Event.Fenced event, Position position, long sequence) {
        cluster.begin(position, sequence);
        if (clock.check(event, corrections::writePages)) {
            accounts.clockWasSetBack();
        }
        cluster.timers.releaseBefore(event.observedAt(), this::release);
        cluster.advanceTo(event.observedAt());
        markers.noteArrival(event);
        if (event instanceof Event.Seen seen) {
            objects.seen(seen);
        } else if (event instanceof Event.Deleted deleted) {
            objects.deleted(deleted);
        } else if (event instanceof Event.Marker marker) {
            markers.apply(marker);
        }
        sweeper.advance();
        books.settle();
        markers.openIfSynced();
        projections.forEach(Projection::afterEvent);
        cluster.recounts.advance(books::recount);
        accounts.advance();
        cluster.timers.expire(accounts);
        if (event instanceof Event.Heartbeat) {
            corrections.settle();
            reviews.onHeartbeat();
            markers.publishHeartbeat();
        }
        cluster.end();
    }

    void decide(Event.Request request, Position position, long sequence) {
        cluster.begin(position, sequence);
        reservations.decide(request);
        books.settle();
        cluster.end();
    }

    void beforeCommit() {
        corrections.writePages();
    }

    /** It takes effect when it was due, and not when it was noticed. */
    private void release(Timer timer) {
        cluster.advanceTo(timer.due());
        if (timer instanceof Timer.Lapse lapse) {
            reservations.lapse(lapse);
        } else {
            objects.release((Timer.Release) timer);
        }
        books.settle();
    }

    private void post(Journal journal, List<Posting> postings) {
        for (Projection projection : projections) {
            projection.post(journal.book, journal.before, postings);
        }
    }
}
