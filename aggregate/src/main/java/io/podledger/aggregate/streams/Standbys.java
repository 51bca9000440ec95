package io.podledger.aggregate.streams;

import io.podledger.kafka.StreamsNames;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StandbyUpdateListener;
import org.apache.kafka.streams.processor.TaskId;

/** How far behind each of this instance's standby copies is. */
final class Standbys implements StandbyUpdateListener {
    /** A copy that is further behind than this is still being filled, and may lack whole namespaces. */
    private static final long MOST_BEHIND = 1000;

    private final Map<Integer, Long> lags = new ConcurrentHashMap<>();

    /** Only for a copy that has once caught up. */
    Map<Integer, Long> lags() {
        return Collections.unmodifiableMap(lags);
    }

    @Override
    public void onUpdateStart(TopicPartition changelog, String store, long startingOffset) {
        lags.remove(changelog.partition());
    }

    @Override
    public void onBatchLoaded(
            TopicPartition changelog, String store, TaskId task, long batchEndOffset, long batchSize, long endOffset) {
        long lag = Math.max(0, endOffset - batchEndOffset);
        if (store.equals(StreamsNames.LEDGER_STORE)
                && (lag <= MOST_BEHIND || lags.containsKey(changelog.partition()))) {
            lags.put(changelog.partition(), lag);
        }
    }

    @Override
    public void onUpdateSuspended(
            TopicPartition changelog, String store, long storeOffset, long endOffset, SuspendReason reason) {
        lags.remove(changelog.partition());
    }
}
