package io.podledger.audit.replay;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;

/** Whether a replay began where the live books did. Offsets alone do not tell: a log that was copied begins at 0 whatever had expired. */
record LogHead(Replay replay, LiveSpans live) {

    boolean isMissing(int partition, String cluster) {
        ControlRecord.Coverage books = live.lane(partition, cluster).coverage;
        Instant opened = books == null ? null : books.opened();
        return replay.beganAfter(partition, 0) || (opened != null && opened.isBefore(openedAt(partition, cluster)));
    }

    /** For any of its clusters. */
    boolean isMissing(int partition) {
        return replay.beganAfter(partition, 0)
                || live.clusters(partition).stream().anyMatch(cluster -> isMissing(partition, cluster));
    }

    /** From when the replay has the whole past of a cluster: {@code Instant.MAX} if it lacks the head and has met no snapshot. */
    Instant wholeSince(int partition, String cluster) {
        return isMissing(partition, cluster) ? openedAt(partition, cluster) : Instant.EPOCH;
    }

    private Instant openedAt(int partition, String cluster) {
        ProgressEntry progress = replay.store(partition).get(StoreKeys.progress(cluster));
        return requireNonNullElse(progress == null ? null : progress.opened(), Instant.MAX);
    }
}
