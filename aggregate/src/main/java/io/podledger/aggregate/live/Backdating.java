package io.podledger.aggregate.live;

import static io.podledger.aggregate.live.ChangeSet.figuresOf;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.account.PodRef;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.aggregate.store.entry.UsedNames;
import io.podledger.aggregate.sync.Gaps;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Supply;
import io.podledger.kinds.spi.Timeline;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.KubeObject;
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
                    : row.namespace().application(row.defines).defined();
            return new Before(
                    row.holding,
                    row.team,
                    defined != null && defined.uid().equals(row.uid) ? defined.declared() : null);
        }
    }

    private final ChangeSet changes;
    private final ObjectRow row;
    private final Gaps.Gap gap;
    private final Instant now;

    Backdating(ChangeSet changes, ObjectRow row, Gaps.Gap gap) {
        this.changes = changes;
        this.row = row;
        this.gap = gap;
        this.now = changes.namespace.cluster.now();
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
        changes.appeared(row.defines, created);
        Supply node = Kinds.has(object.kind(), Trait.SUPPLIES)
                ? Kinds.contributionOf(object).supply()
                : null;
        if (node != null) {
            changes.supply(node, 1, created);
            changes.supply(node, -1, now);
        }
        Timeline timeline = Kinds.timelineOf(object);
        Holding holding = row.holding;
        if (holding != null && timeline.running() != null) {
            UsedNames names = changes.namespace.usedNames;
            Holding running = timeline.running().map(names::restrict, names::restrict);
            Instant end = holding.held().isEmpty() ? endOf(timeline) : now;
            if (end != null) {
                changes.backdate(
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
                    requireNonNull(changes.namespace.application(application).defined());
            Instant finished = finishOf(row.run, gap);
            Declared declared = finished == null ? defined.declared() : timeline.declared();
            Amount asked = declared == null ? Amount.NONE : changes.namespace.usedNames.restrict(declared.total());
            // What its descendants commit now, they are taken to have committed throughout.
            asked = asked.beyond(changes.namespace
                    .application(application)
                    .branch
                    .below()
                    .figures()
                    .committed());

            changes.backdate(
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
                changes.backdate(
                        was.application(),
                        podOf(object, was.nodeClass()),
                        before.team,
                        figuresOf(was).negated(),
                        end,
                        now);
            } else if (gap.open()) {
                changes.guess(was.application(), podOf(object, was.nodeClass()), before.team, figuresOf(was), now);
            }
        }
        Instant finished = finishOf(row.run, gap);
        if (before.declared != null && finished != null && row.defines != null) {
            changes.declarationEnded(row.defines, before.team, finished);
        }
    }

    /** The row is about to lose its object, which had gone by that time. */
    void went(Instant by) {
        Before before = Before.of(row);
        Holding was = before.holding;
        if (was != null && !was.held().isEmpty()) {
            var pod = new PodRef(row.id.name(), requireNonNull(row.uid), was.nodeClass());
            changes.backdate(was.application(), pod, before.team, figuresOf(was).negated(), by, now);
            changes.guess(was.application(), pod, before.team, figuresOf(was), by);
        }
        if (before.declared != null && row.defines != null) {
            changes.declarationEnded(row.defines, before.team, by);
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
            ChangeSet.placement(
                    holding.placedOn(requireNonNull(row.holding).nodeClass()),
                    (nodeClass, figures) -> changes.backdate(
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
