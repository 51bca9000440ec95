package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.store.entry.UsedNames;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.aggregate.sync.Gap;
import io.podledger.aggregate.sync.Markers;
import io.podledger.aggregate.sync.Sweeper;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Problem;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Rejection;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the objects, and enters what each contributes in its namespace's change set. They are stored by name and told apart by
 * UID: a name's next UID closes the one before it.
 */
public final class ObjectTracker implements Sweeper.Remover {

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Markers markers;
    private final SpanDeltas spans;

    public ObjectTracker(Namespaces namespaces, Markers markers) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        this.markers = markers;
        this.spans = new SpanDeltas(namespaces);
    }

    public void seen(Event.Seen event) {
        KubeObject seen = event.object();
        ObjectRow row = rowOf(seen);
        markers.noteSeen(event, row.touched);
        Gap gap = gapOf(row);
        if (row.uid != null && !row.uid.equals(seen.meta().uid())) {
            // A name is one object's at a time.
            vanished(row, gap.hold(seen.meta().creationTimestamp()));
        }
        boolean known = row.uid != null;
        if (!known) {
            row.namespace().count(seen.kind(), 1);
        }
        KubeObject object = known ? Kinds.successorOf(row::object, seen) : seen;
        Tags tags = Tagging.statedBy(object.meta(), cluster);
        Problem earlier = row.problem;
        boolean alike = known && tags.equals(Tags.of(row.team, row.labels)) && Objects.equals(earlier, seen.problem());
        List<AppRef> newAliases = List.of();
        if (!alike || row.onlyHolds() || !row.object().equals(object)) {
            Contribution entry = row.namespace().contributionOf(object).after(row.holding);
            Holding was = row.holding;
            boolean declared = SpanDeltas.isDeclaring(row);
            if (!(alike
                    && entry.holding() != null
                    && entry.definition() == null
                    && takesShortCut(row, entry.holding()))) {
                if (known) {
                    withdraw(row);
                }
                row.team = tags.team();
                row.labels = tags.labels();
                row.problem = seen.problem();
                enter(row, object.meta(), entry);
            }
            newAliases = noteCauseAndAliases(row, entry);
            PodMarks.note(namespaces, row, known, was, object, gap);
            if (!alike || !row.onlyHolds() || was == null || !was.addsTheSameAs(requireNonNull(row.holding))) {
                var backdating = new Backdating(namespaces.changesTo(row.namespace()), row, gap);
                spans.holds(
                        row,
                        object.meta(),
                        was,
                        entry.supply(),
                        known ? backdating.changed(object, was) : backdating.appeared(object));
                spans.declarationEnded(row, declared ? Backdating.finishOf(row.run, gap) : null);
            }
        }
        row.touched = cluster.sequence();
        row.seenAt = gap.blind() == null ? cluster.now() : row.seenAt;
        row.store(object);
        if (!newAliases.isEmpty()) {
            Aliases.podsUnder(row.namespace(), newAliases).forEach(this::reattribute);
        }
        if (row.problem != null && !row.problem.equals(earlier)) {
            cluster.reject(Rejection.ofObject(cluster.name, seen, row.problem, cluster.position()));
        }
    }

    public void deleted(Event.Deleted event) {
        ObjectRow row = namespaces.namespace(event.namespace()).object(event.kind(), event.name());
        if (event.uid().equals(row.uid)) {
            close(row, Completion.Outcome.DELETED, cluster.now());
        }
    }

    @Override
    public void vanished(KubeObject object) {
        vanished(storedRowOf(object), null);
    }

    private void vanished(ObjectRow row, @Nullable Instant by) {
        cluster.progress.inferredDeletions++;
        close(row, Completion.Outcome.UNKNOWN, requireNonNullElse(by, cluster.now()));
    }

    @Override
    public void unfollowed(KubeObject object) {
        close(storedRowOf(object), null, cluster.now());
    }

    /** A pod has overstayed its deletion. */
    public void release(Timer.Release timer) {
        ObjectRow row = namespaces.namespace(timer.namespace()).object(GroupKind.POD, timer.pod());
        Holding holding = row.holding;
        if (holding == null) {
            // A recount has removed it.
            return;
        }
        ChangeSet changes = namespaces.changesTo(row.namespace());
        changes.removePod(holding);
        row.holding = changes.addPod(holding.released(), Tags.NONE);
        spans.holds(row, null, holding, null, Dates.NONE);
        row.store(row.object());
    }

    /** With no outcome, its run ends unannounced. */
    private void close(ObjectRow row, Completion.@Nullable Outcome outcome, Instant by) {
        ChangeSet changes = namespaces.changesTo(row.namespace());
        Gap gap = gapOf(row);
        boolean unseen =
                outcome != null && gap.blind() != null && (gap.isOpen() || outcome == Completion.Outcome.UNKNOWN);
        spans.holds(
                row,
                null,
                row.holding,
                null,
                by.isBefore(cluster.now()) || unseen ? new Dates(null, null, null, by, Amount.NONE) : Dates.NONE);
        spans.declarationEnded(row, SpanDeltas.isDeclaring(row) ? by : null);
        if (row.namespace().quotas().containsKey(row.id.name())
                && row.holding == null
                && row.defines == null
                && Kinds.contributionOf(row.object()).quota() != null) {
            changes.add(new Delta.QuotaRemoved(row.id.name()));
        }
        withdraw(row);
        Run run = row.run;
        if (outcome != null && run != null && !run.hasEnded()) {
            KubeObject object = row.object();
            Definition definition = Kinds.contributionOf(object).definition();
            if (definition != null) {
                Instant at = Instants.earlier(
                        by, requireNonNullElse(new Backdating(changes, row, gap).stoppedHolding(), by));
                changes.ended(
                        object.meta().uid(),
                        definition,
                        new RunEnd(run, outcome, false),
                        at,
                        createdAt(row, object.meta()));
            }
        }
        if (row.defines != null && run == null) {
            changes.reserve(row.defines, null);
        }
        row.namespace().count(row.id.kind(), -1);
        row.delete();
    }

    private void enter(ObjectRow row, Meta meta, Contribution read) {
        ChangeSet changes = namespaces.changesTo(row.namespace());
        UsedNames allowed = changes.namespace.admit(read.amounts(), read.podClasses());
        Contribution entry = allowed == null ? read : read.map(allowed::restrict, allowed::restrict);
        if (allowed != null) {
            row.problem = requireNonNullElse(row.problem, UsedNames.EXCEEDED);
        }
        if (entry.quota() != null && !NamespaceQuotas.add(changes.namespace, meta.name(), entry.quota())) {
            row.problem = NamespaceQuotas.FULL;
        } else if (Kinds.has(row.id.kind(), Trait.NAMESPACE)) {
            changes.setTeam(row.team);
        }
        count(row, 1);
        Holding holding = entry.holding();
        row.holding = holding == null ? null : changes.addPod(holding, Tags.of(row.team, row.labels));
        releaseOf(row).ifPresent(cluster.timers::set);
        Definition definition = entry.definition();
        row.defines = definition == null ? null : definition.application();
        if (definition != null) {
            changes.define(
                    definition.application(),
                    ApplicationEntry.Defined.of(definition, meta, row.problem, row.team, row.labels));
            advanceRun(changes, row, meta, definition);
        }
    }

    private void advanceRun(ChangeSet changes, ObjectRow row, Meta meta, Definition definition) {
        RunStatus status = definition.run();
        Run last = row.run;
        if (status != null) {
            row.run = Run.advance(
                    last,
                    status,
                    () -> changes.began(meta, definition.application(), last != null),
                    end -> changes.ended(
                            meta.uid(),
                            definition,
                            end,
                            requireNonNullElse(
                                    Backdating.finishOf(end.run(), Backdating.forEndOf(meta, gapOf(row))),
                                    cluster.now()),
                            createdAt(row, meta)));
        }
    }

    /** Returns the aliases that are new to its application. */
    private List<AppRef> noteCauseAndAliases(ObjectRow row, Contribution stated) {
        AppRef name = row.holding == null ? row.defines : row.holding.application();
        if (name != null && stated.cause() != null) {
            namespaces.changesTo(row.namespace()).failed(name, stated.cause());
        }
        if (name == null
                || stated.aliases().isEmpty()
                || stated.aliases().equals(Aliases.of(row.namespace().application(name)))) {
            return List.of();
        }
        Aliases.set(row.namespace(), namespaces.changesTo(row.namespace()).changing(name), stated.aliases());
        return stated.aliases();
    }

    private void reattribute(KubeObject pod) {
        ObjectRow row = storedRowOf(pod);
        Holding was = row.holding;
        withdraw(row);
        enter(row, pod.meta(), row.namespace().contributionOf(pod).after(was));
        spans.holds(row, pod.meta(), was, null, Dates.NONE);
        row.store(pod);
    }

    private static @Nullable Instant createdAt(ObjectRow row, Meta meta) {
        return row.holding == null ? null : meta.creationTimestamp();
    }

    private void withdraw(ObjectRow row) {
        ChangeSet changes = namespaces.changesTo(row.namespace());
        count(row, -1);
        if (Kinds.has(row.id.kind(), Trait.NAMESPACE)) {
            changes.setTeam(null);
        } else if (row.holding == null && row.defines == null) {
            Contribution contribution = Kinds.contributionOf(row.object());
            if (contribution.quota() != null) {
                NamespaceQuotas.remove(changes.namespace, row.id.name());
            }
        }
        if (row.holding != null) {
            changes.removePod(row.holding);
            releaseOf(row).ifPresent(cluster.timers::cancel);
        }
        if (row.defines != null) {
            changes.undefine(row.defines, requireNonNull(row.uid));
        }
    }

    /** Most of a pod's changes are to its status, and move no total, or only what is placed. Returns false for others. */
    private boolean takesShortCut(ObjectRow row, Holding holding) {
        Holding was = row.holding;
        if (was == null
                || !row.onlyHolds()
                || (was.placed() && !holding.placed())
                || !holding.addsTheSameAs(was.placed() == holding.placed() ? was : was.placedOn(holding.nodeClass()))) {
            return false;
        }
        boolean rescheduled = !Objects.equals(was.releasedAfter(), holding.releasedAfter());
        if (rescheduled) {
            releaseOf(row).ifPresent(cluster.timers::cancel);
        }
        if (!was.placed() && holding.placed()) {
            row.holding = namespaces.changesTo(row.namespace()).placePod(holding);
        } else if (rescheduled) {
            row.holding = holding;
        }
        if (rescheduled) {
            releaseOf(row).ifPresent(cluster.timers::set);
        }
        return true;
    }

    private void count(ObjectRow row, int sign) {
        int unreadable = row.problem == null ? 0 : sign;
        cluster.progress.objects.add(row.id.kind(), sign);
        cluster.progress.unreadable += unreadable;
        row.namespace().objects += sign;
        row.namespace().unreadable += unreadable;
    }

    private ObjectRow rowOf(KubeObject object) {
        return namespaces
                .namespace(object.meta().namespace())
                .object(object.kind(), object.meta().name());
    }

    /** For an object that a scan has found, whatever its namespace's entry says. */
    private ObjectRow storedRowOf(KubeObject object) {
        namespaces.namespace(object.meta().namespace()).distrustCache();
        return rowOf(object);
    }

    private Gap gapOf(ObjectRow row) {
        return cluster.gaps.of(
                row.id.kind(), row.namespace().name.namespace(), requireNonNullElse(row.seenAt, Instant.MIN));
    }

    private static Optional<Timer> releaseOf(ObjectRow row) {
        Instant due = row.holding == null ? null : row.holding.releasedAfter();
        return due == null || !row.id.kind().equals(GroupKind.POD)
                ? Optional.empty()
                : Optional.of(new Timer.Release(due, row.namespace().name.namespace(), row.id.name()));
    }
}
