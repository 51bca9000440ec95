package io.podledger.aggregate.live;

import io.podledger.aggregate.store.account.PodRef;
import io.podledger.aggregate.store.account.TeamRef;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change within one namespace. Projections see nothing of an object but these. */
public sealed interface Delta {

    /**
     * A difference in an application's figures, from now on. The changes of an application add up to its figures.
     *
     *
     * @param pod absent for the part that no pod stands behind: what the defining object declares
     * @param byClass the same difference as quotas see it, by class of pod
     */
    record Change(
            AppRef application,
            @Nullable AppRef parent,
            TeamRef team,
            @Nullable PodRef pod,
            Figures figures,
            QuotaUse byClass)
            implements Delta {}

    /** Figures, which may be negative, that an application turns out to have had in a gap, beside those that were booked. */
    record Backdated(
            AppRef application,
            @Nullable AppRef parent,
            TeamRef team,
            @Nullable PodRef pod,
            Figures figures,
            Instant since,
            Instant until)
            implements Delta {}

    /** A pod went in a gap, and nothing says when. It is booked until that time, unless its run proves to have ended before. */
    record EndGuessed(AppRef application, TeamRef team, PodRef pod, Figures figures, Instant until) implements Delta {}

    /**
     * All that the namespace holds, as changes from nothing. A sum that differs must be set right, and the namespace told.
     *
     * @param itemizing its figures are given by share for the first time
     */
    record Recounted(List<Change> whole, List<TreeChange> trees, Amount waiting, List<Supply> nodes, boolean itemizing)
            implements Delta {}

    /** A difference, which may be negative, in what the cluster's nodes offer. It is from before now if the node came in a gap. */
    record Supplied(Supply difference, Instant since) implements Delta {}

    /**
     * Those of an application's figures that inherit their team have a new one. Its changes in the same event are the new one's.
     *
     * @param at before now if the object that names the team was created in a gap
     */
    record Reassigned(
            AppRef application,
            @Nullable String from,
            @Nullable String to,
            Instant at) implements Delta {}

    /** An application's declaration had ended by then, which was in a gap. */
    record DeclarationEnded(AppRef application, TeamRef team, Instant at) implements Delta {}

    /** A difference in what the namespace's suspended applications will ask for. */
    record WaitingChange(Amount difference) implements Delta {}

    /**
     * A difference in what a parent and its descendants hold together.
     *
     * @param first it has just got its first child, and this is all that they hold
     */
    record TreeChange(AppRef parent, Amount held, boolean first) implements Delta {}

    /**
     * An application has proved to be part of those trees, and so has what it consumed before that was known.
     *
     * @param withTree it is a parent itself, and brings its descendants
     */
    record Adopted(AppRef application, boolean withTree, List<AppRef> trees) implements Delta {}

    /**
     * An application took its figures from one parent to another. Its changes in the same event are the new one's.
     *
     * @param at when it did, which is before now if its object was created in a gap
     */
    record Reparented(
            AppRef application,
            @Nullable AppRef from,
            @Nullable AppRef to,
            Figures figures,
            Instant at) implements Delta {}

    /** The namespace's label took all that inherits it from one team to another, in a namespace that is not itemized. */
    record Relabelled(@Nullable String from, @Nullable String to, Figures figures) implements Delta {}

    /**
     * An application appeared, changed in any way, or went.
     *
     * @param before absent if it is new
     */
    record Restated(ApplicationState application, @Nullable ApplicationEntry before) implements Delta {}

    record RunBegan(AppRef application) implements Delta {}

    /**
     * A run has ended, and must be announced.
     *
     * @param pods what the application's pods called it
     * @param at when it did, which is before now if that was in a gap
     * @param created for a run that is a pod, which consumes from its creation
     */
    record RunEnded(
            String uid,
            AppRef application,
            @Nullable AppRef parent,
            RunEnd end,
            Ids pods,
            Instant at,
            @Nullable Instant created,
            @Nullable RunProfile profile)
            implements Delta {}
}
