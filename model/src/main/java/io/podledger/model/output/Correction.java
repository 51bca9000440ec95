package io.podledger.model.output;

import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The books have changed what they say of a past time, or have found it in doubt.
 *
 * @param at when they did, by the ledger's clock
 * @param namespace absent where it may be any on the partition
 * @param what for a recount, the sums that were wrong
 */
@Stored("cause since until at namespace what")
public record Correction(
        Cause cause,
        Instant since,
        Instant until,
        Instant at,
        @Nullable String namespace,
        @Nullable String what) {
    public enum Cause {
        /** Changes in a blind interval were booked when Kubernetes says that they happened. */
        GAP,
        /** Sums differed from their objects. They are right from {@code at} on, and may have been wrong before. */
        RECOUNT,
        /** Ingest's clock had leapt ahead, and what it stamped meanwhile was moved back. */
        CLOCK
    }
}
