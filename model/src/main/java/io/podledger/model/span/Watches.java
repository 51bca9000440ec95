package io.podledger.model.span;

import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a cluster's watches stand on one partition.
 *
 * @param retired its books have been closed, and nothing more is expected
 * @param unreadSince the figures lack events that could not be read
 */
public record Watches(
        boolean retired,
        Map<GroupKind, Stale> stale,
        @Nullable Instant unreadSince) {

    /**
     * A kind that is not being followed.
     *
     * @param listedIn the namespaces that a list has covered at some time; absent for all
     * @param blindSince the start of its blind interval
     */
    public record Stale(
            KindStatus status,
            @Nullable List<String> listedIn,
            @Nullable Instant blindSince) {}
}
