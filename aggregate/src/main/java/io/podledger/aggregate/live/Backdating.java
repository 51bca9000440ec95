package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.aggregate.sync.Gap;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Timeline;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads from an object's timestamps when its changes happened, where they were not seen as they did. */
record Backdating(ChangeSet changes, ObjectRow row, Gap gap) {

    /** When a run has finished, if that was before it was seen to. */
    static @Nullable Instant finishOf(@Nullable Run run, Gap gap) {
        return run == null || !run.hasEnded() ? null : gap.hold(run.details().finishedAt());
    }

    /** A pod that is deleted while it waits to be restarted bears the time at which it last stopped, and has held its room since. */
    static Gap forEndOf(Meta meta, Gap gap) {
        Instant deletion = meta.deletionTimestamp();
        return deletion == null
                ? gap
                : gap.laggingOnlyFrom(deletion.minusSeconds(requireNonNullElse(meta.deletionGracePeriodSeconds(), 0L))
                        .plus(gap.skew()));
    }

    /** The row has just taken in an object that it did not know. */
    Dates appeared(KubeObject object) {
        Instant created = gap.hold(object.meta().creationTimestamp());
        changes.appeared(object.meta().creationTimestamp(), created);
        if (created == null) {
            return Dates.NONE;
        }
        Timeline timeline = Kinds.timelineOf(object);
        if (row.defines != null) {
            declaredSince(created, changes.namespace.application(row.defines), timeline);
        }
        Holding running = timeline.running();
        boolean hasEnded =
                running != null && row.holding != null && row.holding.held().isEmpty();
        return new Dates(
                created,
                gap.hold(timeline.placedAt()),
                hasEnded ? endOf(object.meta(), timeline) : null,
                null,
                running != null && hasEnded
                        ? changes.namespace
                                .usedNames
                                .restrict(running.held())
                                .plus(requireNonNullElse(running.billed(), Amount.NONE))
                        : Amount.NONE);
    }

    private void declaredSince(Instant created, ApplicationState application, Timeline timeline) {
        ApplicationEntry.Defined defined = requireNonNull(application.defined());
        Instant finished = finishOf(row.run, gap);
        Declared declared = finished == null ? defined.declared() : timeline.declared();
        Amount asked = declared == null ? Amount.NONE : changes.namespace.usedNames.restrict(declared.total());
        // What its descendants commit now, they are taken to have committed throughout.
        changes.add(new Delta.DeclaredBefore(
                application,
                asked.beyond(application.branch.below().figures().committed()),
                defined.recurring(),
                created,
                requireNonNullElse(finished, gap.now())));
    }

    /** The row has just taken in a later version of its object, which held that before. */
    Dates changed(KubeObject object, @Nullable Holding was) {
        Holding is = row.holding;
        if (was == null
                || is == null
                || was.held().isEmpty()
                || (!is.held().isEmpty() && was.placed() == is.placed())) {
            return Dates.NONE;
        }
        Timeline timeline = Kinds.timelineOf(object);
        Instant ended = is.held().isEmpty() ? endOf(object.meta(), timeline) : null;
        return new Dates(
                null,
                was.placed() ? null : gap.hold(timeline.placedAt()),
                ended,
                is.held().isEmpty() && ended == null && gap.isOpen() ? gap.now() : null,
                Amount.NONE);
    }

    /** When a pod that holds nothing any more stopped, if that was before it was seen to. */
    @Nullable
    Instant stoppedHolding() {
        if (row.holding == null || !row.holding.held().isEmpty()) {
            return null;
        }
        KubeObject object = row.object();
        return endOf(object.meta(), Kinds.timelineOf(object));
    }

    /** When it stopped holding: it ended, or overstayed its deletion. Null if it does not say. */
    private @Nullable Instant endOf(Meta meta, Timeline timeline) {
        Instant ended = forEndOf(meta, gap).hold(timeline.endedAt());
        Instant released =
                timeline.running() == null ? null : gap.hold(timeline.running().releasedAfter());
        return ended == null ? released : released == null ? ended : Instants.earlier(ended, released);
    }
}
