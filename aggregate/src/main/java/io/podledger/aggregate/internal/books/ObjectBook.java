package io.podledger.aggregate.internal.books;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.internal.sync.Gaps;
import io.podledger.aggregate.internal.sync.Markers;
import io.podledger.aggregate.internal.sync.Sweeper;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.Run;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.ledger.Vocabulary;
import io.podledger.model.Names;
import io.podledger.model.Problem;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Meaning;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Rejection;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import io.podledger.model.rules.RunStatus;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the objects, and enters what each means in its namespace's journal. They are stored by name and told apart by
 * UID: a name's next UID closes the one before it.
 */
public final class ObjectBook implements Sweeper.Remover {
    private final ClusterBook books;
    private final ClusterState cluster;
    private final Markers markers;
    private final @Nullable String teamLabel;

    /** A team label takes the place of the one that the log names. */
    public ObjectBook(ClusterBook books, Markers markers, @Nullable String teamLabel) {
        this.books = books;
        this.cluster = books.cluster;
        this.markers = markers;
        this.teamLabel = teamLabel;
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
        // A stub says only that the object is still there: what was last known of it stands.
        KubeObject object = seen.facts() == null && known ? row.object() : seen;
        String team = teamOf(object.meta());
        Problem earlier = row.problem;
        boolean alike = known && Objects.equals(row.team, team) && Objects.equals(earlier, seen.problem());
        if (!alike || row.onlyHolds() || !row.object().equals(object)) {
            Meaning meaning = Kinds.meaningOf(object);
            Holding holding = meaning.holdingAt(cluster.now());
            Backdating.Before before = gap != null && known ? Backdating.Before.of(row) : null;
            if (!(alike && holding != null && meaning.definition() == null && takesShortCut(row, holding))) {
                if (known) {
                    withdraw(row);
                }
                row.team = team;
                row.problem = seen.problem();
                enter(row, object, meaning);
            }
            if (gap != null && before == null) {
                new Backdating(books.journal(row.book()), row, gap).appeared(object);
            } else if (gap != null
                    && before != null
                    && (row.defines != null || !Objects.equals(before.holding(), row.holding))) {
                new Backdating(books.journal(row.book()), row, gap).changed(object, before);
            }
        }
        row.touched = cluster.sequence();
        row.store(object);
        if (row.problem != null && !row.problem.equals(earlier)) {
            cluster.reject(Rejection.ofObject(cluster.name, seen, row.problem, cluster.position()));
        }
    }

    public void deleted(Event.Deleted event) {
        ObjectRow row = books.namespace(event.namespace()).object(event.kind(), event.name());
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
        ObjectRow row = books.namespace(timer.namespace()).object(Kinds.ESSENTIAL, timer.pod());
        Holding holding = row.holding;
        if (holding == null) {
            // A recount has removed it.
            return;
        }
        Journal journal = books.journal(row.book());
        Posting.Pod pod = podOf(row);
        journal.removePod(pod, holding, row.team);
        row.holding = journal.addPod(pod, holding.released(), row.team);
        row.store(row.object());
    }

    /** With no outcome, its run ends unannounced. */
    private void close(ObjectRow row, Completion.@Nullable Outcome outcome, Instant at) {
        Gaps.Gap gap = outcome == null ? null : gapOf(row);
        if (gap != null && (gap.open() || outcome == Completion.Outcome.UNKNOWN)) {
            new Backdating(books.journal(row.book()), row, gap).went(at);
        }
        withdraw(row);
        Run run = row.run;
        if (outcome != null && run != null && !Runs.hasEnded(run)) {
            Definition definition = Kinds.meaningOf(row.object()).definition();
            if (definition != null) {
                books.journal(row.book())
                        .ended(requireNonNull(row.uid), definition, new RunEnd(run, outcome, false), at);
            }
        }
        row.delete();
    }

    private void enter(ObjectRow row, KubeObject object, Meaning meaning) {
        Journal journal = books.journal(row.book());
        NamespaceBook book = journal.book;
        Meta meta = object.meta();
        Holding holding = meaning.holdingAt(cluster.now());
        Definition definition = meaning.definition();
        Vocabulary allowed = Vocabularies.admit(book, holding, definition);
        if (allowed != null) {
            holding = holding == null ? null : Vocabularies.within(allowed, holding);
            definition = definition == null ? null : Vocabularies.within(allowed, definition);
            row.problem = requireNonNullElse(row.problem, Vocabularies.EXCEEDED);
        }
        if (meaning.quota() != null && !QuotaTable.add(book, meta.name(), meaning.quota())) {
            row.problem = QuotaTable.FULL;
        } else if (Kinds.has(object.kind(), Trait.NAMESPACE)) {
            journal.setTeam(row.team);
        }
        count(row, 1);
        row.holding =
                holding == null ? null : journal.addPod(new Posting.Pod(meta.name(), meta.uid()), holding, row.team);
        releaseOf(row).ifPresent(cluster.timers::set);
        row.defines = definition == null ? null : definition.application();
        if (definition != null) {
            define(journal, row, meta, definition);
        }
    }

    static ApplicationEntry.Defined defined(
            Meta meta, Definition definition, @Nullable Problem unreadable, @Nullable String team) {
        return new ApplicationEntry.Defined(
                meta.uid(),
                meta.generation(),
                definition.parent(),
                definition.state(),
                definition.declared(),
                definition.recurring(),
                definition.scale(),
                unreadable == null ? definition.problem() : unreadable,
                team);
    }

    private void define(Journal journal, ObjectRow row, Meta meta, Definition definition) {
        journal.define(definition.application(), defined(meta, definition, row.problem, row.team));
        RunStatus status = definition.run();
        if (status != null) {
            row.run = Runs.advance(
                    row.run,
                    status,
                    () -> journal.began(definition.application()),
                    end -> journal.ended(
                            meta.uid(),
                            definition,
                            end,
                            requireNonNullElse(Backdating.finishOf(end.run(), gapOf(row)), cluster.now())));
        }
    }

    private void withdraw(ObjectRow row) {
        Journal journal = books.journal(row.book());
        count(row, -1);
        if (Kinds.has(row.id.kind(), Trait.NAMESPACE)) {
            journal.setTeam(null);
        } else if (row.holding == null
                && row.defines == null
                && Kinds.meaningOf(row.object()).quota() != null) {
            QuotaTable.remove(journal.book, row.id.name());
        }
        if (row.holding != null) {
            journal.removePod(podOf(row), row.holding, row.team);
            releaseOf(row).ifPresent(cluster.timers::cancel);
        }
        if (row.defines != null) {
            journal.undefine(row.defines, requireNonNull(row.uid));
        }
    }

    /** Most of a pod's changes are to its status, and move no total, or only what is placed. Returns false for others. */
    private boolean takesShortCut(ObjectRow row, Holding holding) {
        Holding was = row.holding;
        if (was == null
                || !row.onlyHolds()
                || (was.placed() && !holding.placed())
                || !holding.equals(new Holding(
                        was.application(),
                        was.parent(),
                        was.ids(),
                        was.held(),
                        holding.placed(),
                        holding.releasedAfter(),
                        was.podClass(),
                        was.roundedUp()))) {
            return false;
        }
        boolean rescheduled = !Objects.equals(was.releasedAfter(), holding.releasedAfter());
        if (rescheduled) {
            releaseOf(row).ifPresent(cluster.timers::cancel);
        }
        if (!was.placed() && holding.placed()) {
            row.holding = books.journal(row.book()).placePod(podOf(row), holding, row.team);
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
        row.book().objects += sign;
        row.book().unreadable += unreadable;
    }

    /** The team that an object's own labels name. */
    private @Nullable String teamOf(Meta meta) {
        return meta.label(requireNonNullElse(teamLabel, cluster.entry().source().teamLabel()))
                .map(Names::coerce)
                .orElse(null);
    }

    private ObjectRow rowOf(KubeObject object) {
        return books.namespace(object.meta().namespace())
                .object(object.kind(), object.meta().name());
    }

    /** For an object that a scan has found, whatever its namespace's entry says. */
    private ObjectRow storedRowOf(KubeObject object) {
        books.namespace(object.meta().namespace()).distrustCache();
        return rowOf(object);
    }

    private Gaps.@Nullable Gap gapOf(ObjectRow row) {
        return cluster.gaps.of(row.id.kind(), row.book().name.namespace());
    }

    private static Posting.Pod podOf(ObjectRow row) {
        return new Posting.Pod(row.id.name(), requireNonNull(row.uid));
    }

    private static Optional<Timer> releaseOf(ObjectRow row) {
        Instant due = row.holding == null ? null : row.holding.releasedAfter();
        return due == null || !row.id.kind().equals(Kinds.ESSENTIAL)
                ? Optional.empty()
                : Optional.of(new Timer.Release(due, row.book().name.namespace(), row.id.name()));
    }
}
