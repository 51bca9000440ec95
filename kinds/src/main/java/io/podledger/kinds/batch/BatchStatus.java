package io.podledger.kinds.batch;

import io.podledger.kinds.reader.Field;
import io.podledger.model.Stored;
import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * How an object's run stands.
 *
 * @param state in its operator's own word
 * @param attempt counted from 1, for a kind that counts them
 * @param run for a kind that can run again after it has ended: another value means another run
 * @param end present once it has ended
 */
@Stored("state startTime attempt run end")
public record BatchStatus(
        String state,
        @Nullable Instant startTime,
        @Nullable Long attempt,
        @Nullable String run,
        @Nullable End end) {

    /** Begins the state of one that is held back, and not suspended. */
    public static final String WAITING_FOR = "WaitingFor";

    /**
     * How it ended.
     *
     * @param message what may be published of it
     */
    @Stored("succeeded time reason message")
    public record End(
            boolean succeeded,
            @Nullable Instant time,
            @Nullable String reason,
            @Nullable String message) {
        public static End of(boolean succeeded, @Nullable Instant time, @Nullable String reason, Field message) {
            return succeeded ? new End(true, time, null, null) : new End(false, time, reason, message.message());
        }
    }

    public static BatchStatus of(String state, @Nullable Instant startTime, @Nullable End end) {
        return new BatchStatus(state, startTime, null, null, end);
    }

    /** From a list of conditions. One that ends the run decides, and otherwise the last that is true. */
    public static BatchStatus ofConditions(Field conditions, Collection<String> succeeded, Collection<String> failed) {
        String state = "Pending";
        for (Field condition : conditions.items()) {
            if (condition.get("status").text("").equalsIgnoreCase("true")) {
                state = condition.get("type").fact(state);
                if (succeeded.contains(state) || failed.contains(state)) {
                    return of(
                            state,
                            null,
                            End.of(
                                    succeeded.contains(state),
                                    condition.get("lastTransitionTime").time(),
                                    condition.get("reason").reason(),
                                    condition.get("message")));
                }
            }
        }
        return of(state, null, null);
    }

    /** For a kind that has no condition for it. */
    public BatchStatus runningIf(boolean active) {
        return active && state.equals("Pending") ? new BatchStatus("Running", startTime, attempt, run, end) : this;
    }

    public BatchStatus startedAt(@Nullable Instant time) {
        return new BatchStatus(state, time, attempt, run, end);
    }

    public BatchStatus inAttempt(long number) {
        return new BatchStatus(state, startTime, number, run, end);
    }

    public BatchStatus inRun(String name) {
        return new BatchStatus(state, startTime, attempt, name, end);
    }
}
