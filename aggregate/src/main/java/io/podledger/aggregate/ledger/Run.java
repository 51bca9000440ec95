package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Names;
import io.podledger.model.output.Completion.Outcome;
import io.podledger.model.rules.Ids;
import io.podledger.model.rules.RunStatus;
import io.podledger.model.rules.RunStatus.Details;
import io.podledger.model.rules.RunStatus.Rerun;
import io.podledger.model.rules.RunStatus.Stage;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The current run of a defining object.
 *
 * @param last the latest status; for a run that has ended, the one that ended it
 * @param firstRevision the object's revision when the run was first seen
 * @param inherited a submission that belongs to the run before, and so cannot name this one
 * @param started something was started, so that an edit has something to supersede
 */
public record Run(
        RunStatus last,
        String firstRevision,
        @Nullable String inherited,
        boolean started,
        @Nullable Instant startedAt) {
    private static final Details NO_DETAILS = new Details(null, null, null, Ids.NONE, null);

    /** A run has ended, and must be announced. */
    record End(Run run, Outcome outcome, boolean backfill) {}

    /** The run that follows from a new status. Each run that it ends goes to {@code ends}. */
    static Run advance(@Nullable Run before, RunStatus status, Runnable begins, Consumer<End> ends) {
        Run run;
        boolean firstSight = true;
        if (before == null) {
            run = opened(status, null);
        } else if (before.hasEnded()) {
            if (!before.isFollowedBy(status)) {
                return before;
            }
            run = opened(status, submission(before.last));
        } else if (before.isSupersededBy(status)) {
            ends.accept(new End(before, Outcome.SUPERSEDED, false));
            run = opened(status, submission(before.last));
        } else {
            run = before;
            firstSight = false;
        }
        if (firstSight) {
            begins.run();
        }
        run = run.seeing(run.completing(status));
        if (run.hasEnded()) {
            ends.accept(new End(run, run.outcome(), firstSight));
        }
        return run;
    }

    /** An object that no longer says how its last attempt ended may have said so before. */
    private RunStatus completing(RunStatus status) {
        if (status.stage() == Stage.OVER
                && (last.stage() == Stage.ATTEMPT_SUCCEEDED || last.stage() == Stage.ATTEMPT_FAILED)) {
            return new RunStatus(
                    last.stage() == Stage.ATTEMPT_SUCCEEDED ? Stage.SUCCEEDED : Stage.FAILED,
                    last.rerun(),
                    last.details());
        }
        return status;
    }

    private Outcome outcome() {
        return switch (last.stage()) {
            case SUCCEEDED -> Outcome.SUCCEEDED;
            case FAILED -> Outcome.FAILED;
            case DELETED -> Outcome.DELETED;
            default -> Outcome.UNKNOWN;
        };
    }

    boolean hasEnded() {
        return last.stage().isFinal();
    }

    /** Made of facts alone, so that it is the same whoever sees the run end, and whenever. */
    String id(String uid) {
        Rerun rerun = last.rerun();
        if (rerun == null) {
            return uid;
        }
        if (hasOwnSubmission(last)) {
            return uid + ":" + Names.coerce(requireNonNull(rerun.submission()));
        }
        return uid + ":" + (hasEnded() ? rerun.revision() : firstRevision + "-open");
    }

    /** Until a run starts, the status still describes the one before it. */
    Details details() {
        return started ? last.details() : NO_DETAILS;
    }

    private static Run opened(RunStatus status, @Nullable String previousSubmission) {
        Rerun rerun = status.rerun();
        if (rerun == null) {
            return new Run(status, "", null, false, null);
        }
        boolean unsubmitted =
                status.stage() == Stage.RESTARTING || (status.stage() == Stage.WAITING && rerun.submissions() == 0);
        return new Run(status, rerun.revision(), unsubmitted ? rerun.submission() : previousSubmission, false, null);
    }

    private Run seeing(RunStatus status) {
        boolean nowStarted = started
                || (status.stage() != Stage.WAITING && status.stage() != Stage.RESTARTING)
                || hasOwnSubmission(status);
        Instant start = startedAt == null && nowStarted ? status.details().startedAt() : startedAt;
        return new Run(status, firstRevision, inherited, nowStarted, start);
    }

    private boolean hasOwnSubmission(RunStatus status) {
        String submission = submission(status);
        return submission != null && !submission.equals(inherited);
    }

    // An edit first shows as a new generation with the old final state, which is not yet a new run.
    private boolean isFollowedBy(RunStatus status) {
        Rerun was = last.rerun();
        Rerun is = status.rerun();
        if (was == null || is == null) {
            return false;
        }
        boolean resubmitted = is.submission() != null && !is.submission().equals(was.submission());
        boolean reopened = status.stage() == Stage.RESTARTING
                || !is.revision().equals(was.revision())
                || is.submissions() < was.submissions();
        return resubmitted || (reopened && !status.stage().isFinal());
    }

    // The restart itself may have gone unseen: then the count of attempts, which only an edit resets, gives it away.
    private boolean isSupersededBy(RunStatus status) {
        Rerun was = last.rerun();
        Rerun is = status.rerun();
        if (!started || was == null || is == null) {
            return false;
        }
        boolean resubmitted = was.submission() != null && !was.submission().equals(is.submission());
        boolean reset = is.submissions() < was.submissions() || (resubmitted && is.submissions() == was.submissions());
        return status.stage() == Stage.RESTARTING || (reset && !is.revision().equals(firstRevision));
    }

    private static @Nullable String submission(RunStatus status) {
        Rerun rerun = status.rerun();
        return rerun == null ? null : rerun.submission();
    }
}
