package io.podledger.aggregate.store.account;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What must be remembered of an application, or of a tree, while changes can still be booked in a gap.
 *
 * @param gapSince nothing is booked before this
 * @param touchedAt when it was last added to, by which a later gap knows that it is not its own
 * @param meter as it stood when the gap first touched the application
 * @param backdatedTo the earliest time at which anything has been booked late
 * @param runEndedAt when a run ended in the gap
 * @param parent its parent now
 * @param formerParents in order
 * @param declaringTeam whose its declared figures are
 * @param notBefore for a pod that is an application, when its namesake ended
 * @param podUid the pod that this was worked out for
 * @param formerPayers in order, the teams that its pods have inherited
 */
@Stored("""
        gapSince touchedAt meter backdatedTo runEndedAt parent formerParents declaringTeam guesses notBefore
        podUid formerPayers""")
public record Provisional(
        Instant gapSince,
        Instant touchedAt,
        Account.@Nullable Meter meter,
        @Nullable Instant backdatedTo,
        @Nullable Instant runEndedAt,
        @Nullable AppRef parent,
        List<Former> formerParents,
        TeamRef declaringTeam,
        List<Guess> guesses,
        Instant notBefore,
        @Nullable String podUid,
        List<Former> formerPayers) {
    /** A parent, or a team, that stood until then. */
    @Stored("until parent team")
    public record Former(
            Instant until,
            @Nullable AppRef parent,
            @Nullable String team) {}

    /** Pods that nothing dates the end of, and that are booked until then. */
    @Stored("team pod figures until")
    public record Guess(TeamRef team, PodRef pod, Figures figures, Instant until) {}

    /** A namespace's former teams, in order. */
    @Stored("formerTeams")
    public record Labels(List<Former> formerTeams) {}
}
