package io.podledger.aggregate.internal.projection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.sync.Times;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Figures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
 * @param claimant whose its claim is
 * @param notBefore for a pod that is an application, when its namesake ended
 * @param podUid the pod that this was worked out for
 * @param formerPayers in order, the teams that its pods have inherited
 */
record Provisional(
        Instant gapSince,
        Instant touchedAt,
        Account.@Nullable Meter meter,
        @Nullable Instant backdatedTo,
        @Nullable Instant runEndedAt,
        @Nullable AppRef parent,
        List<Former> formerParents,
        Posting.Team claimant,
        List<Guess> guesses,
        Instant notBefore,
        @Nullable String podUid,
        List<Former> formerPayers) {
    /** A parent, or a team, that stood until then. */
    record Former(
            Instant until,
            @Nullable AppRef parent,
            @Nullable String team) {}

    /** Pods that nothing dates the end of, and that are booked until then. */
    record Guess(Posting.Team team, Posting.Pod pod, Figures figures, Instant until) {}

    /** A namespace's former teams, in order. */
    record Labels(List<Former> formerTeams) {}

    static Range<Provisional> of(String cluster) {
        return new Range<>("u/" + cluster + "/", Provisional.class);
    }

    /** The applications that have been backdated since they were last settled. */
    static Range<Subject> unsettled(String cluster) {
        return new Range<>("p/" + cluster + "/", Subject.class);
    }

    static Key<Labels> labels(NamespaceKey namespace) {
        return new Key<>("v/" + namespace, Labels.class);
    }

    static String nameOf(Subject account) {
        return account.namespace() + "/" + account.name() + "/" + account.type();
    }

    /**
     * The meter of a run that ends, or has come, so far, now that the gap's pods are in the history.
     *
     * @param running the run's meter, which counted them as they arrived
     * @param previousEnd when the run before it ended, if that was in the gap
     */
    Account.Meter remeter(Folio history, Account.Meter running, @Nullable Instant previousEnd, Instant until) {
        boolean beganBefore = previousEnd == null
                && meter != null
                && !meter.read()
                && meter.since().equals(running.since())
                && !meter.since().isAfter(gapSince);
        Instant since = running.since();
        if (!beganBefore) {
            since = previousEnd != null
                    ? startAfter(previousEnd, history, since)
                    : Times.earlier(since, requireNonNullElse(backdatedTo, since));
        }
        since = Times.earlier(since, until);
        Amount peak = history.figuresFrom(Times.later(since, gapSince)).headMap(until).values().stream()
                .map(Figures::held)
                .reduce(beganBefore ? requireNonNull(meter).peak() : Amount.NONE, Amount::max);
        Amount base =
                since.isBefore(gapSince) && since.equals(running.since()) ? running.base() : history.heldBy(since);
        return new Account.Meter(since, base, peak, running.read());
    }

    /** A run that follows another began when it first had figures, or when it was first seen. */
    private static Instant startAfter(Instant previousEnd, Folio history, Instant seen) {
        Instant latest = Times.later(seen, previousEnd);
        return history.figuresFrom(previousEnd).headMap(latest).entrySet().stream()
                .filter(step -> !step.getValue().equals(Figures.NONE))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(latest);
    }
}
