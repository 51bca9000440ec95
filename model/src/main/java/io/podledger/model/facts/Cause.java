package io.podledger.model.facts;

import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod or a run failed.
 *
 * @param reason one word, as Kubernetes or the operator has it: OOMKilled, Evicted, DeadlineExceeded, Error
 * @param pod absent where the defining object gives the reason
 */
@Stored("reason exitCode pod container at")
public record Cause(
        String reason,
        @Nullable Long exitCode,
        @Nullable String pod,
        @Nullable String container,
        @Nullable Instant at) {
    public static final String DEADLINE = "DeadlineExceeded";

    public static Cause stated(String reason, @Nullable Instant at) {
        return new Cause(reason, null, null, null, at);
    }

    /** The latest failure of a pod says more than an operator's reason, which is mostly that it gave up; but a deadline kills the pods. */
    public Cause after(@Nullable Cause earlier) {
        if (earlier == null || earlier.rank() == 0) {
            return this;
        } else if (rank() == 0) {
            return earlier;
        }
        int order = at == null || earlier.at == null ? 0 : at.compareTo(earlier.at);
        return order > 0 || (order == 0 && rank() >= earlier.rank()) ? this : earlier;
    }

    private int rank() {
        return reason.equals(DEADLINE) ? 2 : pod == null ? 0 : 1;
    }
}
