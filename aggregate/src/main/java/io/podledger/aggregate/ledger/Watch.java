package io.podledger.aggregate.ledger;

import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of the watch on one kind.
 *
 * @param reported what the last heartbeat said
 * @param everListed a list of this kind has closed at some time, so that its objects are part of the figures
 * @param current the last list closed whole, and nothing has called for another
 * @param blindSince the start of the blind interval that is still open
 */
public record Watch(
        KindStatus reported,
        boolean everListed,
        boolean current,
        @Nullable Instant blindSince,
        @Nullable OpenList list,
        @Nullable Sweep sweep) {
    private static final KindStatus SYNCING = KindStatus.stale(KindStatus.Reason.SYNCING, null);

    static final Watch NEW = new Watch(SYNCING, false, false, null, null, null);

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
            @Nullable String cursor) {
        Sweep after(String name) {
            return new Sweep(offset, namespaces, silent, name);
        }
    }

    /** Ingest may be done with a list while the ledger is not. */
    public KindStatus status() {
        if (reported.isStale()) {
            return new KindStatus(reported.state(), reported.reason(), blindSince, reported.namespaces());
        }
        boolean behind = sweep != null || (reported.state() == KindStatus.State.LIVE && !current);
        return behind ? KindStatus.stale(KindStatus.Reason.SYNCING, blindSince) : reported;
    }

    Watch reporting(KindStatus status) {
        boolean needsList = status.reason() == KindStatus.Reason.SYNCING
                || status.equals(KindStatus.ABSENT)
                || status.equals(KindStatus.UNWATCHED);
        return new Watch(status, everListed, current && !needsList, blindSince, list, sweep);
    }

    /** A new ingester owes a new list, and the old one's will never close. */
    Watch handedOver() {
        boolean wasWatched = reported.isStale() || reported.state() == KindStatus.State.LIVE;
        return new Watch(wasWatched ? SYNCING : reported, everListed, false, blindSince, null, sweep);
    }

    Watch opening(OpenList opened) {
        return new Watch(reported, everListed, current, blindSince, opened, sweep);
    }

    Watch closed(boolean whole) {
        return new Watch(reported, everListed || whole, whole, blindSince, null, sweep);
    }

    Watch sweeping(@Nullable Sweep next) {
        return new Watch(reported, everListed, current, blindSince, list, next);
    }

    Watch blindFrom(@Nullable Instant since) {
        return new Watch(reported, everListed, current, since, list, sweep);
    }
}
