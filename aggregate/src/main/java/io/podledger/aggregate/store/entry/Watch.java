package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Stored;
import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of the watch on one kind.
 *
 * @param reported what the last heartbeat said
 * @param listedIn the namespaces that a list has covered at some time; absent for all
 * @param current the last list closed whole, and nothing has called for another
 * @param blindSince the start of the blind interval that is still open
 */
@Stored("reported listedIn current blindSince list sweep")
public record Watch(
        KindStatus reported,
        @Nullable List<String> listedIn,
        boolean current,
        @Nullable Instant blindSince,
        @Nullable OpenList list,
        @Nullable Sweep sweep) {

    private static final KindStatus SYNCING = KindStatus.stale(KindStatus.Reason.SYNCING, null);
    public static final Watch NEW = new Watch(SYNCING, List.of(), false, null, null, null);

    @Stored("sync offset namespaces")
    public record OpenList(long sync, long offset, @Nullable List<String> namespaces) {}

    /**
     * A pass over the kind's objects, to remove those that no event has touched since {@code offset}.
     *
     * @param namespaces where a missing object is known to be gone; absent for everywhere
     * @param silent the objects are closed without completions
     */
    @Stored("offset namespaces silent cursor")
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

    /** See {@link KindStatus#outdates}. */
    public boolean outdates(@Nullable String namespace) {
        return status().outdates(namespace, listedIn);
    }

    /** Some of its stored objects may already be gone. */
    public boolean isReconciling() {
        return list != null || sweep != null;
    }

    /** Whether its objects in a namespace are known, however lately. */
    public boolean follows(String namespace) {
        return reported.state() != KindStatus.State.UNWATCHED
                && !(reported.reason() == KindStatus.Reason.FORBIDDEN && reported.isStaleIn(namespace));
    }

    public Watch reporting(KindStatus status) {
        boolean needsList = status.reason() == KindStatus.Reason.SYNCING
                || status.equals(KindStatus.ABSENT)
                || status.equals(KindStatus.UNWATCHED);
        return new Watch(status, listedIn, current && !needsList, blindSince, list, sweep);
    }

    /** A new ingester owes a new list, and the old one's will never close. */
    public Watch handedOver() {
        boolean watched = reported.isStale() || reported.state() == KindStatus.State.LIVE;
        return new Watch(watched ? SYNCING : reported, listedIn, false, blindSince, null, sweep);
    }

    public Watch listing(OpenList opened) {
        return new Watch(reported, listedIn, current, blindSince, opened, sweep);
    }

    public Watch listed(boolean whole) {
        List<String> covered = whole ? requireNonNull(list).namespaces() : List.of();
        List<String> earlier = listedIn;
        List<String> both = earlier == null || covered == null
                ? null
                : Stream.concat(earlier.stream(), covered.stream()).distinct().toList();
        return new Watch(reported, both, whole, blindSince, null, sweep);
    }

    public Watch sweeping(@Nullable Sweep next) {
        return new Watch(reported, listedIn, current, blindSince, list, next);
    }

    public Watch withBlindSince(@Nullable Instant since) {
        return new Watch(reported, listedIn, current, since, list, sweep);
    }
}
