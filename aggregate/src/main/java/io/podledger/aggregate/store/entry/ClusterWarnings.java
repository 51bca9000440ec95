package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.output.Correction;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is amiss with a cluster's books on one partition, beside its watches.
 *
 * @param unreadSince the current ingester has sent what this release cannot read, and no full sync has begun since
 * @param clockBehindSeconds its events are stamped so far before the ledger's clock, which cannot go back
 */
@Stored("unreadSince clockBehindSeconds lastCorrection")
public record ClusterWarnings(
        @Nullable Instant unreadSince,
        @Nullable Long clockBehindSeconds,
        @Nullable Correction lastCorrection) {
    public static final ClusterWarnings NONE = new ClusterWarnings(null, null, null);
}
