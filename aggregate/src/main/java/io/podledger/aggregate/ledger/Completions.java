package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Consumption;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Ids;
import io.podledger.model.rules.RunStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Announces the runs that have ended, once each, and keeps them for queries. */
final class Completions {
    /** A run that has ended. It becomes a completion when the totals that it reports are in. */
    record Ended(
            String namespace,
            String uid,
            AppRef application,
            @Nullable AppRef parent,
            Run.End end,
            Ids pods,
            Accounts.Reading reading,
            Instant at) {}

    private final Step step;
    private final Timers timers;
    private final Accounts accounts;

    /** In order, since one event can end a run and begin the next. */
    private final List<Runnable> pending = new ArrayList<>();

    Completions(Step step, Timers timers, Accounts accounts) {
        this.step = step;
        this.timers = timers;
        this.accounts = accounts;
    }

    void began(Meta meta, Definition definition) {
        pending.add(() -> accounts.startMeter(
                Subject.of(Subject.Type.APPLICATION, meta.namespace(), definition.application()), false));
    }

    void ended(Meta meta, Definition definition, Run.End end, Ids pods) {
        pending.add(() -> {
            Accounts.Reading reading = accounts.readMeter(
                    Subject.of(Subject.Type.APPLICATION, meta.namespace(), definition.application()));
            var ended = new Ended(
                    meta.namespace(),
                    meta.uid(),
                    definition.application(),
                    definition.parent(),
                    end,
                    pods,
                    reading,
                    step.now);
            if (arePodsReconciling() || (end.backfill() && !step.isSynced())) {
                String order = Keys.ascending(step.position.offset()) + "/" + Keys.ascending(step.waitingCompletions++);
                step.store.put(Keys.waiting(step.cluster).key(order), ended);
            } else {
                announce(ended);
            }
        });
    }

    void flush() {
        if (step.waitingCompletions > 0 && step.isSynced() && !arePodsReconciling()) {
            Range<Ended> waiting = Keys.waiting(step.cluster);
            for (Row<Ended> row : step.store.rows(waiting, null, Event.SWEEP_STEP)) {
                step.store.delete(waiting.key(row.name()));
                step.waitingCompletions--;
                announce(row.value());
            }
        }
        pending.forEach(Runnable::run);
        pending.clear();
    }

    /** Until a list is applied, stillHeld would miss the pods further down it, and count those that it lacks. */
    private boolean arePodsReconciling() {
        return step.state.watch(GroupKind.POD).isReconciling();
    }

    private void announce(Ended ended) {
        Completion completion = completion(ended);
        Key<Completion> key = Keys.completions(step.cluster).key(completion.id());
        if (step.store.get(key) != null) {
            // Its object was closed and came back, as when a namespace is left out for a while.
            return;
        }
        String order = Keys.latestFirst(completion.finishedAt()) + "/" + completion.id();
        Key<String> inCluster = Keys.completionIndex(step.cluster, null).key(order);
        Key<String> inNamespace =
                Keys.completionIndex(step.cluster, ended.namespace).key(order);
        step.store.put(key, completion);
        step.store.put(inCluster, completion.id());
        step.store.put(inNamespace, completion.id());
        timers.expireLater(key, inCluster, inNamespace);
        step.publish(Topic.COMPLETIONS, step.key(ended.namespace).keyOf(ended.application), completion);
    }

    private Completion completion(Ended ended) {
        Run run = ended.end.run();
        RunStatus.Details details = run.details();
        ApplicationEntry application =
                step.store.get(Keys.application(step.cluster, ended.namespace, ended.application));
        Amount held = application == null ? Amount.NONE : application.held();
        Ids pods = application != null && ended.pods.equals(Ids.NONE) ? application.ids() : ended.pods;
        Ids ids = run.started() ? details.ids().with(pods) : Ids.NONE;
        Accounts.Reading reading = ended.reading;
        // Nobody saw what a backfilled run held, and an empty figure would say that it was nothing.
        boolean metered = !ended.end.backfill();
        return new Completion(
                run.id(ended.uid),
                step.cluster,
                ended.namespace,
                ended.application.group(),
                ended.application.kind(),
                ended.application.name(),
                ended.uid,
                ended.parent,
                ended.end.outcome(),
                run.startedAt(),
                run.hasEnded() ? requireNonNullElse(details.finishedAt(), ended.at) : ended.at,
                ended.at,
                ended.end.backfill(),
                details.attempt(),
                ids.spark(),
                ids.yunikorn(),
                details.errorMessage(),
                held.capped(),
                metered ? reading.since() : null,
                metered ? Consumption.seconds(reading.milliseconds()) : null,
                metered ? reading.peak().capped() : null,
                held.exceedsCap() || reading.peak().exceedsCap(),
                step.position);
    }
}
