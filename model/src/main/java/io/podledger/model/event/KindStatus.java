package io.podledger.model.event;

import io.podledger.model.Stored;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the watch on one kind stands.
 *
 * @param since when a stale kind was last known to be current
 * @param namespaces those that are stale, where not all are
 */
@Stored("state reason since namespaces")
public record KindStatus(
        State state,
        @Nullable Reason reason,
        @Nullable Instant since,
        @Nullable List<String> namespaces) {
    public static final KindStatus LIVE = new KindStatus(State.LIVE, null, null, null);
    public static final KindStatus ABSENT = new KindStatus(State.ABSENT, null, null, null);
    public static final KindStatus UNWATCHED = new KindStatus(State.UNWATCHED, null, null, null);

    public enum State {
        LIVE,
        /** Its objects are kept as last seen. */
        STALE,
        /** The cluster has no such CRD. */
        ABSENT,
        /** Its objects are closed, without completions. */
        UNWATCHED
    }

    public enum Reason {
        /** A full list is being read or applied. */
        SYNCING,
        FORBIDDEN,
        /** The API server cannot be reached, or answers with errors. */
        UNREACHABLE,
        /** The watch, or the ingester, has not been heard from. */
        SILENT
    }

    public static KindStatus stale(Reason reason, @Nullable Instant since) {
        return new KindStatus(State.STALE, reason, since, null);
    }

    public boolean isStale() {
        return state == State.STALE;
    }

    public boolean isStaleIn(String namespace) {
        return isStale() && (namespaces == null || namespaces.contains(namespace));
    }

    /**
     * Whether the figures of a namespace, or of any, are outdated by this kind. What ingest was never allowed to read is no part of them.
     *
     * @param listedIn the namespaces that a list has covered at some time; absent for all
     */
    public boolean outdates(@Nullable String namespace, @Nullable List<String> listedIn) {
        if (namespace == null ? !isStale() : !isStaleIn(namespace)) {
            return false;
        }
        return reason != Reason.FORBIDDEN
                || listedIn == null
                || listedIn.stream()
                        .anyMatch(listed -> isStaleIn(listed) && (namespace == null || namespace.equals(listed)));
    }
}
