package io.podledger.aggregate.streams;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;

/** Every move of a partition takes a while. One that goes on and on is a trouble to name. */
final class LongRestores implements StateRestoreListener {
    private static final Duration USUAL = Duration.ofMinutes(1);

    private final InstantSource clock;
    private final Map<Integer, Instant> since = new TreeMap<>();

    /** The changelogs that are being read, and when each last gave anything. */
    private final Map<TopicPartition, Instant> reading = new HashMap<>();

    LongRestores(InstantSource clock) {
        this.clock = clock;
    }

    /** Given the partitions that this instance owns, and whose tasks do not run. */
    synchronized List<String> troubles(List<Integer> waiting) {
        Instant now = clock.instant();
        since.keySet().retainAll(waiting);
        waiting.forEach(partition -> since.putIfAbsent(partition, now));
        return since.entrySet().stream()
                .filter(restore -> restore.getValue().plus(USUAL).isBefore(now))
                .map(restore -> "partition " + restore.getKey() + " has not run for over a minute: "
                        + cause(restore.getKey(), now))
                .toList();
    }

    private String cause(int partition, Instant now) {
        return reading.entrySet().stream()
                .filter(changelog -> changelog.getKey().partition() == partition)
                .max(Map.Entry.comparingByValue())
                .map(latest -> latest.getValue().plus(USUAL.dividedBy(2)).isAfter(now)
                        ? "it is still being restored from its changelog"
                        : "its restore has stopped short of the end of "
                                + latest.getKey().topic()
                                + ", as when a transaction hangs (`kafka-transactions.sh find-hanging`)")
                .orElse("it waits for Kafka to finish a rebalance");
    }

    @Override
    public synchronized void onRestoreStart(TopicPartition changelog, String store, long from, long until) {
        reading.put(changelog, clock.instant());
    }

    @Override
    public synchronized void onBatchRestored(TopicPartition changelog, String store, long reached, long records) {
        reading.put(changelog, clock.instant());
    }

    @Override
    public synchronized void onRestoreEnd(TopicPartition changelog, String store, long records) {
        reading.remove(changelog);
    }

    @Override
    public synchronized void onRestoreSuspended(TopicPartition changelog, String store, long records) {
        reading.remove(changelog);
    }
}
