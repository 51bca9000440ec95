package io.podledger.aggregate.runs;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.accounts.AccountHistory;
import io.podledger.aggregate.accounts.AccountRow;
import io.podledger.aggregate.accounts.Corrections;
import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.MeterReading;
import io.podledger.aggregate.store.account.Provisional;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.EndedRun;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.output.Completion;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Announces the runs that have ended, once each, and keeps them for queries. */
public final class Completions implements Projection {

    private record Pending(NamespaceState namespace, Delta delta) {}

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Corrections corrections;

    /** In order, since one event can end a run and begin the next. */
    private final List<Pending> pending = new ArrayList<>();

    public Completions(Namespaces namespaces, Corrections corrections) {
        this.corrections = corrections;
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
    }

    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        for (Delta delta : deltas) {
            if (delta instanceof Delta.RunBegan || delta instanceof Delta.RunEnded) {
                pending.add(new Pending(namespace, delta));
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
                AccountRow.ofApplication(next.namespace, began.application()).startMeter();
                if (next.namespace.application(began.application()).branch().hasTree()) {
                    AccountRow.ofTree(next.namespace, began.application()).startMeter();
                }
            } else if (next.delta instanceof Delta.RunEnded ended) {
                end(next.namespace, ended);
            }
        }
        pending.clear();
    }

    private void end(NamespaceState namespace, Delta.RunEnded run) {
        Subject metered = AccountRow.metered(
                namespace,
                run.application(),
                run.profile() != null && run.profile().hasTree());
        AccountRow account = AccountRow.of(namespace, metered);
        EndedRun.Unsettled unsettled = null;
        if (run.at().isBefore(cluster.now()) || corrections.hasTouched(metered)) {
            Instant previousEnd = corrections.endRun(namespace, metered, run.at());
            account.settled();
            unsettled = new EndedRun.Unsettled(account.meter(), previousEnd, run.at());
        } else if (cluster.gaps.earliest().isPresent()) {
            // A namesake may yet be booked into its time, and must not count that again.
            corrections.endRun(namespace, metered, run.at());
        } else {
            corrections.forget(metered);
        }
        MeterReading reading = account.readMeter(!run.end().run().hasEnded());
        var ended = new EndedRun(
                namespace.name.namespace(),
                run.uid(),
                run.application(),
                run.parent(),
                run.end(),
                run.pods(),
                reading,
                cluster.now(),
                unsettled,
                run.created(),
                run.profile());
        if (isReconciling(GroupKind.POD)
                || (unsettled != null && areTreesReconciling())
                || (run.end().backfill() && !cluster.isSynced())) {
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
        return cluster.isDetailed()
                && cluster.entry().watches().keySet().stream()
                        .anyMatch(kind -> Kinds.mayHave(kind, Trait.APPLICATION) && isReconciling(kind));
    }

    private void announce(EndedRun ended) {
        NamespaceState namespace = namespaces.namespace(ended.namespace());
        ApplicationState application = namespace.application(ended.application());
        RunProfile profile = profileOf(ended, application.entry());
        Completion completion = completion(
                ended, application, profile, readingOf(namespace, ended, profile != null && profile.hasTree()));
        Key<Completion> key = StoreKeys.completions(cluster.name).key(completion.id());
        if (cluster.commit.get(key) != null) {
            // Its object was closed and came back, as when a namespace is left out for a while.
            return;
        }
        String order = StoreKeys.latestFirst(completion.finishedAt()) + "/" + completion.id();
        Key<String> inCluster = StoreKeys.completionIndex(cluster.name, null).key(order);
        Key<String> inNamespace =
                StoreKeys.completionIndex(cluster.name, ended.namespace()).key(order);
        cluster.commit.putFinal(key, completion);
        cluster.commit.putFinal(inCluster, completion.id());
        cluster.commit.putFinal(inNamespace, completion.id());
        cluster.timers.expireLater(key, inCluster, inNamespace);
        cluster.commit.announce(Topic.COMPLETIONS, namespace.name.keyOf(ended.application()), completion);
    }

    /** While it waited, the rest of its tree may have been seen. */
    private @Nullable RunProfile profileOf(EndedRun ended, @Nullable ApplicationEntry now) {
        ApplicationEntry.Defined defined = now == null ? null : now.defined();
        boolean stillThere = ended.profile() != null
                && defined != null
                && defined.uid().equals(ended.uid())
                && ended.end().run().hasEnded();
        return stillThere ? RunProfile.of(now) : ended.profile();
    }

    private MeterReading readingOf(NamespaceState namespace, EndedRun ended, boolean hasTree) {
        EndedRun.Unsettled run = ended.unsettled();
        if (run == null) {
            return ended.reading();
        }
        AccountRow account = AccountRow.of(namespace, AccountRow.metered(namespace, ended.application(), hasTree));
        AccountHistory history = account.settled();
        Provisional gap = corrections.stored(account.subject).orElse(null);
        Account.Meter running = hasTree == ended.hasTree() ? run.meter() : account.meter();
        if (history == null || gap == null) {
            return new MeterReading(
                    Instants.earlier(ended.reading().since(), run.until()),
                    ended.reading().milliseconds(),
                    ended.reading().peak());
        }
        Account.Meter meter = history.remeter(
                gap,
                requireNonNullElse(running, new Account.Meter(ended.at(), Amount.NONE, Amount.NONE, false)),
                run.previousEnd(),
                run.until());
        return new MeterReading(meter.since(), history.heldBy(run.until()).minus(meter.base()), meter.peak());
    }

    private BigDecimal blindShare(
            EndedRun ended, @Nullable RunProfile profile, MeterReading reading, Instant began, Instant until) {
        boolean sawNothing = profile != null && reading.peak().isEmpty() && ended.created() == null;
        // Nothing succeeds with no pod. They ran elsewhere, or their watch has yet to tell of them.
        return sawNothing && ended.end().outcome() == Completion.Outcome.SUCCEEDED
                ? BigDecimal.ONE
                : cluster.gaps.blindShare(began, until, sawNothing || (profile != null && profile.hasTree()));
    }

    private Completion completion(
            EndedRun ended, ApplicationState application, @Nullable RunProfile profile, MeterReading reading) {
        Run run = ended.end().run();
        RunStatus.Details details = run.details();
        Ids pods = ended.pods().equals(Ids.NONE) ? application.ids() : ended.pods();
        Ids ids = run.started() ? details.ids().with(pods) : Ids.NONE;
        EndedRun.Unsettled unsettled = ended.unsettled();
        Instant until = unsettled == null ? ended.at() : unsettled.until();
        // Unless its pods tell, nobody knows what a backfilled run held, and an empty figure would say that it was
        // nothing.
        boolean metered = (!ended.end().backfill()
                        || (unsettled != null && !reading.milliseconds().isEmpty()))
                && (unsettled == null || !unsettled.isHidden());
        Instant began = Instants.earlier(
                reading.since(),
                requireNonNullElse(ended.created() == null ? run.startedAt() : ended.created(), until));
        Profile described = profile == null ? Profile.NEW : profile.profile();
        Long attempt = details.attempt();
        return new Completion(
                run.id(ended.uid()),
                cluster.name,
                ended.namespace(),
                ended.application().group(),
                ended.application().kind(),
                ended.application().name(),
                ended.uid(),
                ended.parent(),
                ended.end().outcome(),
                run.startedAt(),
                run.hasEnded() ? requireNonNullElse(details.finishedAt(), ended.at()) : ended.at(),
                ended.at(),
                ended.end().backfill(),
                // A run whose submissions all failed was a first attempt too.
                profile == null || attempt == null ? attempt : Long.valueOf(Math.max(1, attempt)),
                ids.spark(),
                ids.yunikorn(),
                details.errorMessage(),
                application.heldInTree().capped(),
                metered ? reading.since() : null,
                metered ? Consumption.seconds(reading.milliseconds()) : null,
                metered ? reading.peak().capped() : null,
                application.heldInTree().exceedsCap() || reading.peak().exceedsCap(),
                cluster.position(),
                metered && until.isBefore(ended.at()) ? until : null,
                metered ? blindShare(ended, profile, reading, began, until) : BigDecimal.ONE,
                profile == null ? null : requireNonNullElse(described.topLevel(), ended.application()),
                described.tags().team(),
                described.tags().labels(),
                profile == null ? null : profile.queue(),
                ended.end().outcome() == Completion.Outcome.FAILED ? described.failure() : null);
    }
}
