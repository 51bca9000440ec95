package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.account.PodRef;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.store.entry.UsedNames;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.aggregate.sync.Gaps;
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
import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Rejection;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the objects, and enters what each contributes in its namespace's change set. They are stored by name and told apart by
 * UID: a name's next UID closes the one before it.
 */
public final class ObjectTracker implements Sweeper.Remover {
    private record Tagged(@Nullable String team, @Nullable Map<String, String> labels) {}

    private final Namespaces namespaces;
    private final ClusterState cluster;
    private final Markers markers;

    public ObjectTracker(Namespaces namespaces, Markers markers) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
        this.markers = markers;
    }

    public void seen(Event.Seen event) {
        KubeObject seen = event.object();
        ObjectRow row = rowOf(seen);
        markers.noteSeen(event, row.touched);
        Gaps.Gap gap = gapOf(row);
        if (row.uid != null && !row.uid.equals(seen.meta().uid())) {
            // A name is one object's at a time.
            vanished(row, gap == null ? null : gap.hold(seen.meta().creationTimestamp()));
        }
        boolean known = row.uid != null;
        if (!known) {
            row.namespace().count(seen.kind(), 1);
        }
        KubeObject object = known ? Kinds.successorOf(row::object, seen) : seen;
        Tagged tagged = new Tagged(teamOf(object.meta()), labelsOf(object.meta()));
        Problem earlier = row.problem;
        boolean alike =
                known && tagged.equals(new Tagged(row.team, row.labels)) && Objects.equals(earlier, seen.problem());
        List<AppRef> newAliases = List.of();
        if (!alike || row.onlyHolds() || !row.object().equals(object)) {
            Contribution entry = row.namespace()
                    .contributionOf(object, tagged.labels != null)
                    .after(row.holding);
            Backdating.Before before = gap != null && known ? Backdating.Before.of(row) : null;
            if (!(alike
                    && entry.holding() != null
                    && entry.definition() == null
                    && takesShortCut(row, entry.holding()))) {
                if (known) {
                    withdraw(row);
                }
                row.team = tagged.team;
                row.labels = tagged.labels;
                row.problem = seen.problem();
                enter(row, object.meta(), entry);
            }
            newAliases = noteCauseAndAliases(row, entry);
            if (gap != null && before == null) {
                new Backdating(namespaces.changesTo(row.namespace()), row, gap).appeared(object);
            } else if (gap != null
                    && before != null
                    && (row.defines != null || !Objects.equals(before.holding(), row.holding))) {
                new Backdating(namespaces.changesTo(row.namespace()), row, gap).changed(object, before);
            }
        }
        row.touched = cluster.sequence();
        row.seenAt = gap == null && cluster.isDetailed() ? cluster.now() : row.seenAt;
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
        PodRef pod = podOf(row);
        changes.removePod(pod, holding, row.team);
        row.holding = changes.addPod(pod, holding.released(), row.team, null);
        row.store(row.object());
    }

    /** With no outcome, its run ends unannounced. */
    private void close(ObjectRow row, Completion.@Nullable Outcome outcome, Instant by) {
        ChangeSet changes = namespaces.changesTo(row.namespace());
        Gaps.Gap gap = outcome == null ? null : gapOf(row);
        Instant at = by;
        if (gap != null) {
            var backdating = new Backdating(changes, row, gap);
            if (gap.open() || outcome == Completion.Outcome.UNKNOWN) {
                backdating.went(by);
            }
            at = Instants.earlier(by, requireNonNullElse(backdating.stoppedHolding(), by));
        }
        withdraw(row);
        Run run = row.run;
        if (outcome != null && run != null && !run.hasEnded()) {
            KubeObject object = row.object();
            Definition definition = Kinds.contributionOf(object).definition();
            if (definition != null) {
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
        } else if (entry.supply() != null) {
            changes.supply(entry.supply(), 1, cluster.now());
        }
        count(row, 1);
        Holding holding = entry.holding();
        row.holding = holding == null
                ? null
                : changes.addPod(new PodRef(meta.name(), meta.uid(), null), holding, row.team, row.labels);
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
                    () -> changes.began(definition.application(), last != null),
                    end -> changes.ended(
                            meta.uid(),
                            definition,
                            end,
                            requireNonNullElse(Backdating.finishOf(end.run(), gapOf(row)), cluster.now()),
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
        withdraw(row);
        enter(row, pod.meta(), row.namespace().contributionOf(pod, true).after(row.holding));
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
            } else if (contribution.supply() != null) {
                changes.supply(contribution.supply(), -1, cluster.now());
            }
        }
        if (row.holding != null) {
            changes.removePod(podOf(row), row.holding, row.team);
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
            row.holding = namespaces.changesTo(row.namespace()).placePod(podOf(row), holding, row.team);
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

    /** The team that an object's own labels name. */
    public @Nullable String teamOf(Meta meta) {
        for (String key : requireNonNullElse(
                        cluster.config.teamLabel(), cluster.entry().source().teamLabel())
                .split(",", -1)) {
            Optional<String> team = meta.label(key);
            if (team.isPresent()) {
                return Names.coerce(team.get());
            }
        }
        return null;
    }

    /** Null if the ingester is 0.1.0's. */
    private @Nullable Map<String, String> labelsOf(Meta meta) {
        List<String> keys = cluster.entry().source().keepLabels();
        if (keys == null || keys.isEmpty()) {
            return keys == null ? null : Map.of();
        }
        var kept = new TreeMap<String, String>();
        keys.forEach(key -> meta.label(key).ifPresent(value -> kept.put(key, value)));
        return kept;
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

    private Gaps.@Nullable Gap gapOf(ObjectRow row) {
        return cluster.gaps.of(
                row.id.kind(), row.namespace().name.namespace(), requireNonNullElse(row.seenAt, Instant.MIN));
    }

    private static PodRef podOf(ObjectRow row) {
        return new PodRef(row.id.name(), requireNonNull(row.uid), null);
    }

    private static Optional<Timer> releaseOf(ObjectRow row) {
        Instant due = row.holding == null ? null : row.holding.releasedAfter();
        return due == null || !row.id.kind().equals(GroupKind.POD)
                ? Optional.empty()
                : Optional.of(new Timer.Release(due, row.namespace().name.namespace(), row.id.name()));
    }
}
