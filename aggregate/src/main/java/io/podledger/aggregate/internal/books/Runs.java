package io.podledger.aggregate.internal.books;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.ledger.Run;
import io.podledger.model.Names;
import io.podledger.model.output.Completion.Outcome;
import io.podledger.model.rules.Ids;
import io.podledger.model.rules.RunStatus;
import io.podledger.model.rules.RunStatus.Rerun;
import io.podledger.model.rules.RunStatus.Stage;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells, from the statuses of a defining object, where one run ends and the next begins. */
public final class Runs {
    private static final RunStatus.Details NO_DETAILS = new RunStatus.Details(null, null, null, Ids.NONE, null);

    private Runs() {}

    /** The run that follows from a new status. Each run that it ends goes to {@code ends}. */
    static Run advance(@Nullable Run before, RunStatus status, Runnable begins, Consumer<RunEnd> ends) {
        Run run;
        boolean firstSight = true;
        if (before == null) {
            run = opened(status, null);
        } else if (hasEnded(before)) {
            if (!isFollowedBy(before, status)) {
                return before;
            }
            run = opened(status, submission(before.last()));
        } else if (isSupersededBy(before, status)) {
            ends.accept(new RunEnd(before, Outcome.SUPERSEDED, false));
            run = opened(status, submission(before.last()));
        } else {
            run = before;
            firstSight = false;
        }
        if (firstSight) {
            begins.run();
        }
        run = seeing(run, completing(run.last(), status));
        if (hasEnded(run)) {
            ends.accept(new RunEnd(run, outcome(run), firstSight));
        }
        return run;
    }

    public static boolean hasEnded(Run run) {
        return run.last().stage().isFinal();
    }

    /** Made of facts alone, so that it is the same whoever sees the run end, and whenever. */
    public static String id(Run run, String uid) {
        Rerun rerun = run.last().rerun();
        if (rerun == null) {
            return uid;
        } else if (hasOwnSubmission(run, run.last())) {
            return uid + ":" + Names.coerce(requireNonNull(rerun.submission()));
        }
        return uid + ":" + (hasEnded(run) ? rerun.revision() : run.firstRevision() + "-open");
    }

    /** Until a run starts, the status still describes the one before it. */
    public static RunStatus.Details details(Run run) {
        return run.started() ? run.last().details() : NO_DETAILS;
    }

    /** An object that no longer says how its last attempt ended may have said so before. */
    private static RunStatus completing(RunStatus last, RunStatus status) {
        if (status.stage() == Stage.OVER
                && (last.stage() == Stage.ATTEMPT_SUCCEEDED || last.stage() == Stage.ATTEMPT_FAILED)) {
            return new RunStatus(
                    last.stage() == Stage.ATTEMPT_SUCCEEDED ? Stage.SUCCEEDED : Stage.FAILED,
                    last.rerun(),
                    last.details());
        }
        return status;
    }

    private static Outcome outcome(Run run) {
        return switch (run.last().stage()) {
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

    private static Run seeing(Run run, RunStatus status) {
        boolean started = run.started()
                || (status.stage() != Stage.WAITING && status.stage() != Stage.RESTARTING)
                || hasOwnSubmission(run, status);
        Instant start = run.startedAt() == null && started ? status.details().startedAt() : run.startedAt();
        return new Run(status, run.firstRevision(), run.inherited(), started, start);
    }

    private static boolean hasOwnSubmission(Run run, RunStatus status) {
        String submission = submission(status);
        return submission != null && !submission.equals(run.inherited());
    }

    // An edit first shows as a new generation with the old final state, which is not yet a new run.
    private static boolean isFollowedBy(Run run, RunStatus status) {
        Rerun was = run.last().rerun();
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
    private static boolean isSupersededBy(Run run, RunStatus status) {
        Rerun was = run.last().rerun();
        Rerun is = status.rerun();
        if (!run.started() || was == null || is == null) {
            return false;
        }
        boolean resubmitted = was.submission() != null && !was.submission().equals(is.submission());
        boolean reset = is.submissions() < was.submissions() || (resubmitted && is.submissions() == was.submissions());
        return status.stage() == Stage.RESTARTING
                || (reset && !is.revision().equals(run.firstRevision()) && !isRetry(run.last(), status));
    }

    // An operator may count submissions afresh for a retry too, but not the attempts that ran.
    private static boolean isRetry(RunStatus last, RunStatus status) {
        long was = requireNonNullElse(last.details().attempt(), 0L);
        long is = requireNonNullElse(status.details().attempt(), 0L);
        return is > was || (is == was && is > 0 && (last.stage() == Stage.WAITING || status.stage() == Stage.WAITING));
    }

    private static @Nullable String submission(RunStatus status) {
        Rerun rerun = status.rerun();
        return rerun == null ? null : rerun.submission();
    }
}
