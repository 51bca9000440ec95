package io.podledger.aggregate.ledger;

import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of the watch on one kind.
 *
 * @param reported what the last heartbeat said
 * @param listedIn the namespaces that a list has covered at some time; absent for all
 * @param current the last list closed whole, and nothing has called for another
 * @param blindSince the start of the blind interval that is still open
 */
public record Watch(
        KindStatus reported,
        @Nullable List<String> listedIn,
        boolean current,
        @Nullable Instant blindSince,
        @Nullable OpenList list,
        @Nullable Sweep sweep) {

    public record OpenList(long sync, long offset, @Nullable List<String> namespaces) {}

    /**
     * A pass over the kind's objects, to remove those that no event has touched since {@code offset}.
     *
     * @param namespaces where a missing object is known to be gone; absent for everywhere
     * @param silent the objects are closed without completions
     */
    public record Sweep(
            long offset,
            @Nullable List<String> namespaces,
            boolean silent,
            @Nullable String cursor) {}

    /** Ingest may be done with a list while the ledger is not. */
    public KindStatus status() {
        if (reported.isStale()) {
            return new KindStatus(reported.state(), reported.reason(), blindSince, reported.namespaces());
        }
        boolean behind = sweep != null || (reported.state() == KindStatus.State.LIVE && !current);
        return behind ? KindStatus.stale(KindStatus.Reason.SYNCING, blindSince) : reported;
    }

    /**
     * Whether the figures of a namespace, or of any, are outdated by this kind. What ingest was never allowed to read
     * is no part of them.
     */
    public boolean outdates(@Nullable String namespace) {
        KindStatus status = status();
        if (namespace == null ? !status.isStale() : !status.isStaleIn(namespace)) {
            return false;
        }
        return status.reason() != KindStatus.Reason.FORBIDDEN
                || listedIn == null
                || listedIn.stream()
                        .anyMatch(
                                listed -> status.isStaleIn(listed) && (namespace == null || namespace.equals(listed)));
    }
}
