package io.podledger.aggregate.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.spans.Meters;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.EndedRun;
import io.podledger.aggregate.store.entry.Meter;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.aggregate.store.entry.RunMarks;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.amount.Consumption;
import io.podledger.model.facts.Cause;
import io.podledger.model.output.Completion;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes the completion of a run whose spans are in. */
final class FinishedRun {

    private final ClusterState cluster;
    private final EndedRun ended;
    private final ApplicationState application;
    private final RunProfile profile;
    private final Instant until;
    private final Meter meter;

    FinishedRun(ClusterState cluster, EndedRun ended, ApplicationState application) {
        this.cluster = cluster;
        this.ended = ended;
        this.application = application;
        // While it waited, the rest of its tree may have been seen.
        boolean stillThere = application.isDefined()
                && ended.run().uid().equals(application.uid())
                && ended.end().run().hasEnded();
        this.profile = stillThere ? RunProfile.of(application.snapshot()) : ended.profile();
        this.until = requireNonNull(ended.run().endedAt());
        this.meter = Meters.read(cluster.commit, cluster.name, ended.run(), until);
    }

    Completion completion() {
        Run run = ended.end().run();
        RunStatus.Details details = run.details();
        Ids pods = ended.pods().equals(Ids.NONE) ? application.ids() : ended.pods();
        Ids ids = run.started() ? details.ids().with(pods) : Ids.NONE;
        Instant since = Instants.earlier(requireNonNullElse(meter.since(), until), until);
        boolean late = until.isBefore(ended.seenAt());
        BigDecimal blindShare = blindShare(Instants.earlier(
                since, requireNonNullElse(ended.created() == null ? run.startedAt() : ended.created(), until)));
        // Unless its pods tell, nobody knows what a backfilled run held. An empty figure would say "nothing".
        boolean metered =
                !ended.end().backfill() || (!meter.milliseconds().isEmpty() && (late || blindShare.signum() > 0));
        Profile described = profile.profile();
        AppRef name = application.name;
        RunMarks marks = described.run();
        Long attempt = details.attempt();
        return new Completion(
                run.id(ended.run().uid()),
                cluster.name,
                ended.run().namespace(),
                name.group(),
                name.kind(),
                name.name(),
                ended.run().uid(),
                ended.parent(),
                ended.end().outcome(),
                run.startedAt(),
                run.hasEnded() ? requireNonNullElse(details.finishedAt(), ended.seenAt()) : ended.seenAt(),
                ended.seenAt(),
                ended.end().backfill(),
                // A run whose submissions all failed was a first attempt too.
                attempt == null ? null : Long.valueOf(Math.max(1, attempt)),
                ids.spark(),
                ids.yunikorn(),
                details.errorMessage(),
                application.heldInTree().capped(),
                metered ? since : null,
                metered ? Consumption.seconds(meter.milliseconds()) : null,
                metered ? meter.peak().capped() : null,
                application.heldInTree().exceedsCap() || meter.peak().exceedsCap(),
                cluster.position(),
                metered && late ? until : null,
                metered ? blindShare : BigDecimal.ONE,
                topRun(requireNonNullElse(described.topLevel(), name)),
                described.tags().team(),
                described.tags().labels(),
                profile.queue(),
                failureOf(described, details),
                marks.createdAt(),
                marks.waitSeconds(),
                marks.whole() || !marks.disruptions().isEmpty() ? marks.disruptions() : null,
                ids.sparkName());
    }

    /** Also of a run that is a pod, and went because that was disrupted. */
    private @Nullable Cause failureOf(Profile described, RunStatus.Details details) {
        Cause failure = described.failure();
        return ended.end().outcome() == Completion.Outcome.FAILED
                        || (failure != null && failure.reason().equals(details.errorMessage()))
                ? failure
                : null;
    }

    /** The highest in its tree that has completions, so that those of the top-level runs count each pod once. */
    private AppRef topRun(AppRef top) {
        Predicate<AppRef> hasRuns = one -> Kinds.hasRuns(
                one.groupKind(),
                kind -> cluster.entry().follows(kind, ended.run().namespace()));
        return top.equals(application.name) || hasRuns.test(top)
                ? top
                : application.namespace().ancestorsFrom(ended.parent()).stream()
                        .filter(hasRuns)
                        .reduce(application.name, (lower, higher) -> higher);
    }

    private BigDecimal blindShare(Instant began) {
        boolean sawNothing = meter.peak().isEmpty() && ended.created() == null;
        // Nothing succeeds with no pod: they ran elsewhere, or their watch has yet to tell of them.
        // And those of a run that began before the records did may have gone during the first sync.
        boolean hadPods = ended.end().outcome() == Completion.Outcome.SUCCEEDED
                || (ended.run().foundInFirstSync() && ended.end().run().started());
        return sawNothing && hadPods
                ? BigDecimal.ONE
                : cluster.gaps.blindShare(began, until, () -> sawNothing || hasHadAChild());
    }

    /** Children that came and went before its object was seen have left only their links. */
    private boolean hasHadAChild() {
        return profile.hasTree()
                || !cluster.commit
                        .rows(StoreKeys.links(application.namespace().name, application.name), null, 1)
                        .isEmpty();
    }
}
