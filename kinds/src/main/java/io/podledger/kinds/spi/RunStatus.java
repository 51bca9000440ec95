package io.podledger.kinds.spi;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Stored;
import io.podledger.model.facts.Meta;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How an application's current run stands, in terms that are the same for every kind.
 *
 * @param rerun absent for a kind whose objects run only once
 */
@Stored("stage rerun details")
public record RunStatus(Stage stage, @Nullable Rerun rerun, Details details) {

    public enum Stage {
        /** Nothing has been started yet, or the run is between attempts. */
        WAITING,
        STARTED,
        /** An attempt has ended, and another may follow. */
        ATTEMPT_SUCCEEDED,
        ATTEMPT_FAILED,
        /** A spec edit is starting the application afresh. */
        RESTARTING,
        SUCCEEDED,
        FAILED,
        /** It was stopped by the deletion of its object. */
        DELETED,
        /** It is over, and the object no longer says how its last attempt ended. */
        OVER;

        public boolean isFinal() {
            return this == SUCCEEDED || this == FAILED || this == DELETED || this == OVER;
        }
    }

    /**
     * What tells one run of an object from the next.
     *
     * @param revision changes with every edit
     * @param submission names the latest attempt; a new run inherits it until its own first attempt
     * @param submissions counts attempts, and starts again with each run
     */
    @Stored("revision submission submissions")
    public record Rerun(String revision, @Nullable String submission, long submissions) {
        /** Changes with every edit of the object's spec. */
        public static String revisionOf(Meta meta) {
            return "g" + requireNonNullElse(meta.generation(), 1L);
        }
    }

    /** What a completion says about the run. */
    @Stored("startedAt finishedAt attempt ids errorMessage")
    public record Details(
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            @Nullable Long attempt,
            Ids ids,
            @Nullable String errorMessage) {}
}
