package io.podledger.aggregate.internal.books;

import io.podledger.model.Instants;
import io.podledger.aggregate.ledger.PodRef;
import io.podledger.aggregate.ledger.Vocabulary;
import static io.podledger.aggregate.internal.books.Journal.figuresOf;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.sync.Gaps;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.Run;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Supply;
import io.podledger.model.internal.kind.Timeline;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.output.Figures;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Holding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Enters what an object's timestamps tell of a gap. The books have its change as of now; this adds the time before. */
final class Backdating {
    /** What a name added to the books before an event. */
    record Before(
            @Nullable Holding holding,
            @Nullable String team,
            @Nullable Declared declared) {
        static Before of(ObjectRow row) {
            ApplicationEntry.Defined defined = row.defines == null
                    ? null
                    : row.book().application(row.defines).defined();
            return new Before(
                    row.holding,
                    row.team,
                    defined != null && defined.uid().equals(row.uid) ? defined.declared() : null);
        }
    }

    private final Journal journal;
    private final ObjectRow row;
    private final Gaps.Gap gap;
    private final Instant now;

    Backdating(Journal journal, ObjectRow row, Gaps.Gap gap) {
        this.journal = journal;
        this.row = row;
        this.gap = gap;
        this.now = journal.book.cluster.now();
    }

    /** When a run has finished, if that was in the gap. */
    static @Nullable Instant finishOf(@Nullable Run run, Gaps.@Nullable Gap gap) {
        return gap == null || run == null || !run.hasEnded()
                ? null
                : gap.hold(run.details().finishedAt());
    }

    /** The row has just taken in an object that it did not know. */
    void appeared(KubeObject object) {
        Instant created = gap.hold(object.meta().creationTimestamp());
        if (created == null) {
            return;
        }
        journal.appeared(row.defines, created);
        Supply node = Kinds.has(object.kind(), Trait.SUPPLIES)
                ? Kinds.meaningOf(object).supply()
                : null;
        if (node != null) {
            journal.supply(node, 1, created);
            journal.supply(node, -1, now);
        }
        Timeline timeline = Kinds.timelineOf(object);
        Holding holding = row.holding;
        if (holding != null && timeline.running() != null) {
            Vocabulary names = journal.book.vocabulary; Holding running = timeline.running().map(names::restrict, names::restrict);
            Instant end = holding.held().isEmpty() ? endOf(timeline) : now;
            if (end != null) {
                journal.backdate(
                        running.application(),
                        podOf(object, null),
                        row.team,
                        Figures.ofPods(running.held(), Amount.NONE),
                        created,
                        end);
                placed(object, running, timeline, created, end);
            }
        }
        AppRef application = row.defines;
        if (application != null) {
            ApplicationEntry.Defined defined =
                    requireNonNull(journal.book.application(application).defined());
            Instant finished = finishOf(row.run, gap);
            Declared declared = finished == null ? defined.declared() : timeline.claimed();
            Amount asked =
                    declared == null ? Amount.NONE : journal.book.vocabulary.restrict(declared.total());
            // What its descendants commit now, they are taken to have committed throughout.
            asked = asked.beyond(journal.book
                    .application(application)
                    .branch
                    .below()
                    .figures()
                    .committed());

            journal.backdate(
                    application,
                    null,
                    row.team,
                    // What it committed depends on what its pods held at each instant, and is worked out when they are
                    // all in.
                    new Figures(Amount.NONE, Amount.NONE, asked, Amount.NONE, defined.recurring()),
                    created,
                    requireNonNullElse(finished, now));
        }
    }

    /** The row has just taken in a later version of its object. */
    void changed(KubeObject object, Before before) {
        Holding was = before.holding;
        Holding is = row.holding;
        if (was != null && is != null && !was.held().isEmpty()) {
            Timeline timeline = Kinds.timelineOf(object);
            Instant end = is.held().isEmpty() ? endOf(timeline) : now;
            if (end != null && !was.placed()) {
                placed(object, was, timeline, gap.since(), end);
            }
            if (end != null) {
                journal.backdate(
                        was.application(),
                        podOf(object, was.nodeClass()),
                        before.team,
                        figuresOf(was).negated(),
                        end,
                        now);
            } else if (gap.open()) {
                journal.guess(was.application(), podOf(object, was.nodeClass()), before.team, figuresOf(was), now);
            }
        }
        Instant finished = finishOf(row.run, gap);
        if (before.declared != null && finished != null && row.defines != null) {
            journal.claimEnded(row.defines, before.team, finished);
        }
    }

    /** The row is about to lose its object, which had gone by that time. */
    void went(Instant by) {
        Before before = Before.of(row);
        Holding was = before.holding;
        if (was != null && !was.held().isEmpty()) {
            var pod = new PodRef(row.id.name(), requireNonNull(row.uid), was.nodeClass());
            journal.backdate(was.application(), pod, before.team, figuresOf(was).negated(), by, now);
            journal.guess(was.application(), pod, before.team, figuresOf(was), by);
        }
        if (before.declared != null && row.defines != null) {
            journal.claimEnded(row.defines, before.team, by);
        }
    }

    /** When a pod that holds nothing any more stopped, if that was in the gap. */
    @Nullable
    Instant stoppedHolding() {
        return row.holding == null || !row.holding.held().isEmpty() ? null : endOf(Kinds.timelineOf(row.object()));
    }

    /** When it stopped holding: it ended, or overstayed its deletion. Null if it does not say. */
    private @Nullable Instant endOf(Timeline timeline) {
        Instant ended = gap.hold(timeline.endedAt());
        Instant released =
                timeline.running() == null ? null : gap.hold(timeline.running().releasedAfter());
        return ended == null ? released : released == null ? ended : Instants.earlier(ended, released);
    }

    private void placed(KubeObject object, Holding holding, Timeline timeline, Instant notBefore, Instant end) {
        Instant placed = gap.hold(timeline.placedAt());
        if (placed != null) {
            Journal.placement(
                    holding.placedOn(requireNonNull(row.holding).nodeClass()),
                    (nodeClass, figures) -> journal.backdate(
                            holding.application(),
                            podOf(object, nodeClass),
                            row.team,
                            figures,
                            Instants.later(placed, notBefore),
                            end));
        }
    }

    private static PodRef podOf(KubeObject object, @Nullable String nodeClass) {
        return new PodRef(object.meta().name(), object.meta().uid(), nodeClass);
    }
}
