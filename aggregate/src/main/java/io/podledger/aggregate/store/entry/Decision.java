package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What became of a request. It is kept until the instance that took the call has read it.
 *
 * @param answer fit's, as JSON, since nothing reads its parts
 */
@Stored("outcome answer expiresAt")
public record Decision(
        Outcome outcome, @Nullable String answer, @Nullable Instant expiresAt) {
    public enum Outcome {
        DONE,
        REFUSED,
        CANNOT_TELL,
        NOT_FOUND
    }
}
