package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Rerun;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.model.Names;
import io.podledger.model.Stored;
import io.podledger.model.output.Completion.Outcome;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The current run of a defining object, and where it ends and the next begins.
 *
 * @param last the latest status; for a run that has ended, the one that ended it
 * @param firstRevision the object's revision when the run was first seen
 * @param inherited a submission that belongs to the run before, and so cannot name this one
 * @param started something was started, so that an edit has something to supersede
 */
@Stored("last firstRevision inherited started startedAt")
public record Run(
        RunStatus last,
        String firstRevision,
        @Nullable String inherited,
        boolean started,
        @Nullable Instant startedAt) {
    private static final RunStatus.Details NO_DETAILS = new RunStatus.Details(null, null, null, Ids.NONE, null);

    /** The run that follows from a new status. Each run that it ends goes to {@code ends}. */
    public static Run advance(@Nullable Run before, RunStatus status, Runnable begins, Consumer<RunEnd> ends) {
        Run run;
        boolean firstSight = true;
        if (before == null) {
            run = opened(status, null);
        } else if (before.hasEnded()) {
            if (!before.isFollowedBy(status)) {
                return before;
            }
            run = opened(status, submission(before.last()));
        } else if (before.isSupersededBy(status)) {
            ends.accept(new RunEnd(before, Outcome.SUPERSEDED, false));
            run = opened(status, submission(before.last()));
        } else {
            run = before;
            firstSight = false;
        }
        if (firstSight) {
            begins.run();
        }
        run = run.seeing(completing(run.last(), status));
        if (run.hasEnded()) {
            ends.accept(new RunEnd(run, run.outcome(), firstSight));
        }
        return run;
    }

    public boolean hasEnded() {
        return last.stage().isFinal();
    }

    /** Made of facts alone, so that it is the same whoever sees the run end, and whenever. */
    public String id(String uid) {
        Rerun rerun = last.rerun();
        if (rerun == null) {
            return uid;
        } else if (hasOwnSubmission(last)) {
            return uid + ":" + Names.coerce(requireNonNull(rerun.submission()));
        }
        return uid + ":" + (hasEnded() ? rerun.revision() : firstRevision + "-open");
    }

    /** Until a run starts, the status still describes the one before it. */
    public RunStatus.Details details() {
        return started ? last.details() : NO_DETAILS;
    }

    /** An object that no longer says how its last attempt ended may have said so before. */
    private static RunStatus completing(RunStatus earlier, RunStatus status) {
        if (status.stage() == Stage.OVER
                && (earlier.stage() == Stage.ATTEMPT_SUCCEEDED || earlier.stage() == Stage.ATTEMPT_FAILED)) {
            return new RunStatus(
                    earlier.stage() == Stage.ATTEMPT_SUCCEEDED ? Stage.SUCCEEDED : Stage.FAILED,
                    earlier.rerun(),
                    earlier.details());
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
        boolean begun = started
                || (status.stage() != Stage.WAITING && status.stage() != Stage.RESTARTING)
                || hasOwnSubmission(status);
        Instant start = startedAt == null && begun ? status.details().startedAt() : startedAt;
        return new Run(status, firstRevision, inherited, begun, start);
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
        return status.stage() == Stage.RESTARTING
                || (reset && !is.revision().equals(firstRevision) && !isRetry(last, status));
    }

    // An operator may count submissions afresh for a retry too, but not the attempts that ran.
    private static boolean isRetry(RunStatus earlier, RunStatus status) {
        long was = requireNonNullElse(earlier.details().attempt(), 0L);
        long is = requireNonNullElse(status.details().attempt(), 0L);
        return is > was
                || (is == was && is > 0 && (earlier.stage() == Stage.WAITING || status.stage() == Stage.WAITING));
    }

    private static @Nullable String submission(RunStatus status) {
        Rerun rerun = status.rerun();
        return rerun == null ? null : rerun.submission();
    }
}
