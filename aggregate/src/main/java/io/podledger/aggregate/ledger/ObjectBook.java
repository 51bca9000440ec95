package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Meaning;
import io.podledger.model.output.Completion.Outcome;
import io.podledger.model.output.Rejection;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import io.podledger.model.rules.RunStatus;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the objects, and passes on what each adds or takes away. They are stored by name and told apart by UID: a
 * name's next UID closes the one before it.
 */
final class ObjectBook {
    private final Step step;
    private final Timers timers;
    private final Totals totals;
    private final Completions completions;

    ObjectBook(Step step, Timers timers, Totals totals, Completions completions) {
        this.step = step;
        this.timers = timers;
        this.totals = totals;
        this.completions = completions;
    }

    void seen(Event.Seen event) {
        KubeObject seen = event.object();
        Key<ObjectEntry> key = key(seen);
        ObjectEntry before = step.store.get(key);
        Watch.OpenList list = step.state.watch(seen.kind()).list();
        if (list != null
                && event.action() == Event.Action.LIST
                && (before == null || before.touched() < list.offset())) {
            step.listed.add(seen.kind(), 1);
        }
        if (before != null && !before.object().meta().uid().equals(seen.meta().uid())) {
            vanished(before);
            before = null;
        }
        // A stub says only that the object is still there: what was last known of it stands.
        KubeObject object = seen.facts() == null && before != null ? before.object() : seen;
        Problem problem = seen.problem();
        String team = step.teamOf(object.meta());
        if (before != null
                && before.object().equals(object)
                && Objects.equals(before.team(), team)
                && Objects.equals(before.problem(), problem)) {
            step.store.put(key, before.touchedAt(step.position.offset()));
            return;
        }
        Meaning meaning = Kinds.meaningOf(object);
        Holding holding = meaning.holdingAt(step.now);
        Definition definition = meaning.definition();
        if (before != null
                && holding != null
                && definition == null
                && problem == null
                && before.counts(holding, team)) {
            // Most of a pod's changes are to its status, and move no total.
            releaseOf(object.meta(), requireNonNull(before.holding())).ifPresent(timers::cancel);
            releaseOf(object.meta(), holding).ifPresent(timers::set);
            step.store.put(
                    key, new ObjectEntry(object, null, step.position.offset(), holding, null, before.run(), team));
            return;
        } else if (before != null) {
            withdraw(before);
        }
        ObjectEntry entry = enter(
                new ObjectEntry(
                        object,
                        problem,
                        step.position.offset(),
                        holding,
                        null,
                        before == null ? null : before.run(),
                        team),
                definition);
        step.store.put(key, entry);
        Problem flagged = entry.problem();
        if (flagged != null && (before == null || !flagged.equals(before.problem()))) {
            step.reject(Rejection.ofObject(step.cluster, seen, flagged, step.position));
        }
    }

    void deleted(Event.Deleted event) {
        ObjectEntry entry = step.store.get(Keys.object(step.cluster, event.kind(), event.namespace(), event.name()));
        if (entry != null && entry.object().meta().uid().equals(event.uid())) {
            close(entry, Outcome.DELETED);
        }
    }

    /** The object went while nobody was looking. */
    void vanished(ObjectEntry entry) {
        step.inferredDeletions++;
        close(entry, Outcome.UNKNOWN);
    }

    /** Takes an object off the books. With no outcome, its run ends unannounced. */
    void close(ObjectEntry entry, @Nullable Outcome outcome) {
        withdraw(entry);
        step.store.delete(key(entry.object()));
        Run run = entry.run();
        if (outcome != null && run != null && !run.hasEnded()) {
            Optional.ofNullable(Kinds.meaningOf(entry.object()).definition())
                    .ifPresent(definition ->
                            announce(entry.object().meta(), definition, new Run.End(run, outcome, false)));
        }
    }

    void release(Timer.Release timer) {
        Key<ObjectEntry> key = Keys.object(step.cluster, GroupKind.POD, timer.namespace(), timer.pod());
        ObjectEntry entry = requireNonNull(step.store.get(key));
        Holding holding = requireNonNull(entry.holding());
        totals.removePod(entry.object().meta(), holding, entry.team());
        totals.addPod(entry.object().meta(), holding.released(), entry.team());
        step.store.put(key, entry.with(holding.released()));
    }

    /** Adds an object to the totals, and returns it as it was counted. */
    private ObjectEntry enter(ObjectEntry seen, @Nullable Definition stated) {
        KubeObject object = seen.object();
        Meta meta = object.meta();
        String team = seen.team();
        Holding holding = seen.holding();
        Definition definition = stated;
        Problem problem = seen.problem();
        Vocabulary vocabulary = totals.learn(meta.namespace(), holding, definition);
        if (!vocabulary.covers(holding, definition)) {
            holding = holding == null ? null : holding.map(vocabulary::known, vocabulary::known);
            definition = definition == null ? null : definition.map(vocabulary::known, vocabulary::known);
            problem = requireNonNullElse(problem, Vocabulary.EXCEEDED);
        }
        if (object.facts() instanceof QuotaFacts quota && !totals.addQuota(meta, quota)) {
            problem = NamespaceEntry.TOO_MANY_QUOTAS;
        } else if (object.kind().equals(GroupKind.NAMESPACE)) {
            totals.setTeam(meta.name(), team);
        }
        count(object, problem, 1);
        if (holding != null) {
            totals.addPod(meta, holding, team);
            releaseOf(meta, holding).ifPresent(timers::set);
        }
        Run run = definition == null ? seen.run() : define(meta, definition, problem, team, seen.run());
        return new ObjectEntry(
                object,
                problem,
                step.position.offset(),
                holding,
                definition == null ? null : definition.application(),
                run,
                team);
    }

    /** Returns its run. */
    private @Nullable Run define(
            Meta meta, Definition definition, @Nullable Problem problem, @Nullable String team, @Nullable Run before) {
        totals.define(meta, definition, problem, team);
        RunStatus status = definition.run();
        return status == null
                ? before
                : Run.advance(
                        before,
                        status,
                        () -> completions.began(meta, definition),
                        end -> announce(meta, definition, end));
    }

    private void withdraw(ObjectEntry entry) {
        Meta meta = entry.object().meta();
        count(entry.object(), entry.problem(), -1);
        if (entry.object().facts() instanceof QuotaFacts) {
            totals.removeQuota(meta);
        } else if (entry.object().kind().equals(GroupKind.NAMESPACE)) {
            totals.setTeam(meta.name(), null);
        }
        Holding holding = entry.holding();
        if (holding != null) {
            totals.removePod(meta, holding, entry.team());
            releaseOf(meta, holding).ifPresent(timers::cancel);
        }
        AppRef defines = entry.defines();
        if (defines != null) {
            totals.undefine(meta, defines);
        }
    }

    private void announce(Meta meta, Definition definition, Run.End end) {
        completions.ended(meta, definition, end, totals.ids(meta.namespace(), definition.application()));
    }

    private void count(KubeObject object, @Nullable Problem problem, int sign) {
        int unreadable = problem == null ? 0 : sign;
        step.objects.add(object.kind(), sign);
        step.unreadable += unreadable;
        totals.count(object.meta().namespace(), sign, unreadable);
    }

    private static Optional<Timer> releaseOf(Meta pod, Holding holding) {
        return Optional.ofNullable(holding.releasedAfter())
                .map(due -> new Timer.Release(due, pod.namespace(), pod.name()));
    }

    private Key<ObjectEntry> key(KubeObject object) {
        return Keys.object(
                step.cluster,
                object.kind(),
                object.meta().namespace(),
                object.meta().name());
    }
}
