package io.podledger.aggregate.internal.projection;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.books.ApplicationBook;
import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.books.RunEnd;
import io.podledger.aggregate.internal.books.Runs;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.internal.sync.Watches;
import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Run;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.AppRef;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Consumption;
import io.podledger.model.rules.Ids;
import io.podledger.model.rules.RunStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Announces the runs that have ended, once each, and keeps them for queries. */
public final class Completions implements Projection {
    /** A run that has ended. It becomes a completion when the totals that it reports are in. */
    record Ended(
            String namespace,
            String uid,
            AppRef application,
            @Nullable AppRef parent,
            RunEnd end,
            Ids pods,
            MeterReading reading,
            Instant at) {}

    private record Pending(NamespaceBook book, Posting posting) {}

    private final ClusterBook books;
    private final ClusterState cluster;

    /** In order, since one event can end a run and begin the next. */
    private final List<Pending> pending = new ArrayList<>();

    public Completions(ClusterBook books) {
        this.books = books;
        this.cluster = books.cluster;
    }

    /** Those that wait for a list of pods, in the order in which they were seen. */
    static Range<Ended> waiting(String cluster) {
        return new Range<>("w/" + cluster + "/", Ended.class);
    }

    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        for (Posting posting : postings) {
            if (posting instanceof Posting.RunBegan || posting instanceof Posting.RunEnded) {
                pending.add(new Pending(book, posting));
            }
        }
    }

    @Override
    public void afterEvent() {
        if (cluster.progress.waitingCompletions > 0 && cluster.isSynced() && !arePodsReconciling()) {
            Range<Ended> waiting = waiting(cluster.name);
            for (Row<Ended> row : cluster.commit.rows(waiting, null, Event.SWEEP_STEP)) {
                cluster.commit.delete(waiting.key(row.name()));
                cluster.progress.waitingCompletions--;
                announce(row.value());
            }
        }
        for (Pending next : pending) {
            if (next.posting instanceof Posting.RunBegan began) {
                AccountRow.ofApplication(next.book, began.application()).startMeter();
            } else if (next.posting instanceof Posting.RunEnded ended) {
                end(next.book, ended);
            }
        }
        pending.clear();
    }

    private void end(NamespaceBook book, Posting.RunEnded run) {
        MeterReading reading = AccountRow.ofApplication(book, run.application()).readMeter();
        var ended = new Ended(
                book.name.namespace(),
                run.uid(),
                run.application(),
                run.parent(),
                run.end(),
                run.pods(),
                reading,
                cluster.now());
        if (arePodsReconciling() || (run.end().backfill() && !cluster.isSynced())) {
            String order = StoreKeys.ascending(cluster.position().offset()) + "/"
                    + StoreKeys.ascending(cluster.progress.waitingCompletions++);
            cluster.commit.put(waiting(cluster.name).key(order), ended);
        } else {
            announce(ended);
        }
    }

    /** Until a list is applied, stillHeld would miss the pods further down it, and count those that it lacks. */
    private boolean arePodsReconciling() {
        return Watches.isReconciling(cluster.watch(Kinds.ESSENTIAL));
    }

    private void announce(Ended ended) {
        NamespaceBook book = books.namespace(ended.namespace);
        Completion completion = completion(ended, book.application(ended.application));
        Key<Completion> key = Keys.completions(cluster.name).key(completion.id());
        if (cluster.commit.get(key) != null) {
            // Its object was closed and came back, as when a namespace is left out for a while.
            return;
        }
        String order = StoreKeys.latestFirst(completion.finishedAt()) + "/" + completion.id();
        Key<String> inCluster = Keys.completionIndex(cluster.name, null).key(order);
        Key<String> inNamespace =
                Keys.completionIndex(cluster.name, ended.namespace).key(order);
        cluster.commit.putFinal(key, completion);
        cluster.commit.putFinal(inCluster, completion.id());
        cluster.commit.putFinal(inNamespace, completion.id());
        cluster.timers.expireLater(key, inCluster, inNamespace);
        cluster.commit.announce(Topic.COMPLETIONS, book.name.keyOf(ended.application), completion);
    }

    private Completion completion(Ended ended, ApplicationBook application) {
        Run run = ended.end.run();
        RunStatus.Details details = Runs.details(run);
        Ids pods = ended.pods.equals(Ids.NONE) ? application.ids() : ended.pods;
        Ids ids = run.started() ? details.ids().with(pods) : Ids.NONE;
        MeterReading reading = ended.reading;
        // Nobody saw what a backfilled run held, and an empty figure would say that it was nothing.
        boolean metered = !ended.end.backfill();
        return new Completion(
                Runs.id(run, ended.uid),
                cluster.name,
                ended.namespace,
                ended.application.group(),
                ended.application.kind(),
                ended.application.name(),
                ended.uid,
                ended.parent,
                ended.end.outcome(),
                run.startedAt(),
                Runs.hasEnded(run) ? requireNonNullElse(details.finishedAt(), ended.at) : ended.at,
                ended.at,
                ended.end.backfill(),
                details.attempt(),
                ids.spark(),
                ids.yunikorn(),
                details.errorMessage(),
                application.held().capped(),
                metered ? reading.since() : null,
                metered ? Consumption.seconds(reading.milliseconds()) : null,
                metered ? reading.peak().capped() : null,
                application.held().exceedsCap() || reading.peak().exceedsCap(),
                cluster.position());
    }
}
