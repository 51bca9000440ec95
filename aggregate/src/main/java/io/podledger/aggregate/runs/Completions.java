package io.podledger.aggregate.runs;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.spans.Spans;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.EndedRun;
import io.podledger.aggregate.store.entry.Meter;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.RunEntry;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the runs under way, and announces each once when it has ended. */
public final class Completions implements Projection {

    private record Pending(NamespaceState namespace, Delta delta) {}

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Spans spans;

    /** In order, since one event can end a run and begin the next. */
    private final List<Pending> pending = new ArrayList<>();

    public Completions(Namespaces namespaces, Spans spans) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        this.spans = spans;
    }

    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        for (Delta delta : deltas) {
            if (delta instanceof Delta.RunBegan || delta instanceof Delta.RunEnded) {
                pending.add(new Pending(namespace, delta));
            } else if (delta instanceof Delta.Recounted recounted) {
                for (Delta present : recounted.present()) {
                    if (present instanceof Delta.RunBegan run
                            && cluster.commit.get(StoreKeys.run(namespace.name, run.uid())) == null) {
                        begin(namespace, run);
                    }
                }
            }
        }
    }

    @Override
    public void afterEvent() {
        if (cluster.progress.waitingCompletions > 0
                && cluster.isSynced()
                && !isReconciling(GroupKind.POD)
                && !areTreesReconciling()) {
            Range<EndedRun> waiting = StoreKeys.endedRuns(cluster.name);
            for (Row<EndedRun> row : cluster.commit.rows(waiting, null, Event.SWEEP_STEP)) {
                cluster.commit.delete(waiting.key(row.name()));
                cluster.progress.waitingCompletions--;
                announce(row.value());
            }
        }
        for (Pending next : pending) {
            if (next.delta instanceof Delta.RunBegan began) {
                begin(next.namespace, began);
            } else if (next.delta instanceof Delta.RunEnded ended) {
                end(next.namespace, ended);
            }
        }
        pending.clear();
    }

    /** An object's runs share its UID, so they are told apart by time. One that began in a gap may have done so as soon as the last had ended. */
    private void begin(NamespaceState namespace, Delta.RunBegan began) {
        Key<RunEntry> key = StoreKeys.run(namespace.name, began.uid());
        Instant since = Instant.EPOCH;
        if (began.again()) {
            RunEntry last = cluster.commit.get(key);
            Instant ended = last == null ? null : last.endedAt();
            since = cluster.gaps
                    .earliest()
                    .map(gap -> Instants.later(gap, requireNonNullElse(ended, gap)))
                    .orElse(cluster.now());
        }
        cluster.commit.put(
                key,
                new RunEntry(
                        namespace.name.namespace(),
                        began.application(),
                        began.uid(),
                        Meter.startingAt(since),
                        !cluster.isSynced(),
                        null));
    }

    private void end(NamespaceState namespace, Delta.RunEnded end) {
        Key<RunEntry> key = StoreKeys.run(namespace.name, end.uid());
        RunEntry run = requireNonNullElseGet(
                        cluster.commit.get(key),
                        () -> new RunEntry(
                                namespace.name.namespace(),
                                end.application(),
                                end.uid(),
                                Meter.startingAt(Instant.EPOCH),
                                true,
                                null))
                .ended(end.at());
        cluster.commit.put(key, run);
        boolean inGap = cluster.gaps.earliest().isPresent();
        if (inGap) {
            spans.endGuesses(namespace, run);
        }
        var ended = new EndedRun(run, end.parent(), end.end(), end.pods(), cluster.now(), end.created(), end.profile());
        if (isReconciling(GroupKind.POD)
                || (inGap && areTreesReconciling())
                || (end.end().backfill() && !cluster.isSynced())) {
            String order = StoreKeys.ascending(cluster.sequence()) + "/"
                    + StoreKeys.ascending(cluster.progress.waitingCompletions++);
            cluster.commit.put(StoreKeys.endedRuns(cluster.name).key(order), ended);
        } else {
            announce(ended);
        }
    }

    /** Until a list is applied, stillHeld would miss the pods further down it, and count those that it lacks. */
    private boolean isReconciling(GroupKind kind) {
        Watch watch = cluster.watch(kind);
        return watch.isReconciling()
                || (cluster.isSynced() && !watch.current() && watch.reported().reason() == KindStatus.Reason.SYNCING);
    }

    /** A run's parent, or one of its children, may be in a list that is still to come. */
    private boolean areTreesReconciling() {
        return cluster.entry().watches().keySet().stream()
                .anyMatch(kind -> Kinds.mayHave(kind, Trait.APPLICATION) && isReconciling(kind));
    }

    private void announce(EndedRun ended) {
        RunEntry run = ended.run();
        Key<Instant> announced =
                StoreKeys.announced(cluster.name).key(ended.end().run().id(run.uid()));
        if (cluster.config.remembersRuns()) {
            if (cluster.commit.get(announced) != null) {
                // Its object was closed and came back, as when a namespace is left out for a while.
                return;
            }
            cluster.commit.putFinal(announced, cluster.now());
        }
        NamespaceState namespace = namespaces.namespace(run.namespace());
        cluster.commit.announce(
                Topic.COMPLETIONS,
                namespace.name.keyOf(run.application()),
                new FinishedRun(cluster, ended, namespace.application(run.application())).completion());
    }
}
