package io.podledger.aggregate.internal.sync;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.ledger.Watch;
import io.podledger.model.event.KindStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a {@link Watch} moves from one state to the next. */
public final class Watches {
    private static final KindStatus SYNCING = KindStatus.stale(KindStatus.Reason.SYNCING, null);
    static final Watch NEW = new Watch(SYNCING, List.of(), false, null, null, null);

    private Watches() {}

    /** Some of its stored objects may already be gone. */
    public static boolean isReconciling(Watch watch) {
        return watch.list() != null || watch.sweep() != null;
    }

    /** Whether its objects in a namespace are known, however lately. */
    public static boolean follows(@Nullable Watch watch, String namespace) {
        KindStatus status = watch == null ? KindStatus.UNWATCHED : watch.reported();
        return status.state() != KindStatus.State.UNWATCHED
                && !(status.reason() == KindStatus.Reason.FORBIDDEN && status.isStaleIn(namespace));
    }

    static Watch reporting(Watch was, KindStatus status) {
        boolean needsList = status.reason() == KindStatus.Reason.SYNCING
                || status.equals(KindStatus.ABSENT)
                || status.equals(KindStatus.UNWATCHED);
        return new Watch(
                status, was.listedIn(), was.current() && !needsList, was.blindSince(), was.list(), was.sweep());
    }

    /** A new ingester owes a new list, and the old one's will never close. */
    static Watch handedOver(Watch was) {
        boolean watched = was.reported().isStale() || was.reported().state() == KindStatus.State.LIVE;
        return new Watch(
                watched ? SYNCING : was.reported(), was.listedIn(), false, was.blindSince(), null, was.sweep());
    }

    static Watch listing(Watch was, Watch.OpenList list) {
        return new Watch(was.reported(), was.listedIn(), was.current(), was.blindSince(), list, was.sweep());
    }

    static Watch listed(Watch was, boolean whole) {
        List<String> covered = whole ? requireNonNull(was.list()).namespaces() : List.of();
        List<String> earlier = was.listedIn();
        List<String> both = earlier == null || covered == null
                ? null
                : Stream.concat(earlier.stream(), covered.stream()).distinct().toList();
        return new Watch(was.reported(), both, whole, was.blindSince(), null, was.sweep());
    }

    static Watch sweeping(Watch was, Watch.@Nullable Sweep sweep) {
        return new Watch(was.reported(), was.listedIn(), was.current(), was.blindSince(), was.list(), sweep);
    }

    static Watch blindSince(Watch was, @Nullable Instant since) {
        return new Watch(was.reported(), was.listedIn(), was.current(), since, was.list(), was.sweep());
    }
}
