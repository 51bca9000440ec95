package io.podledger.aggregate.streams;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Every move of a partition takes a while. One that goes on and on is a trouble to name. */
final class LongRestores {
    private static final Duration USUAL = Duration.ofMinutes(1);

    private final Map<Integer, Instant> since = new TreeMap<>();

    /** Given the partitions that this instance owns, and whose tasks do not run. */
    synchronized List<String> troubles(List<Integer> waiting, Instant now) {
        since.keySet().retainAll(waiting);
        waiting.forEach(partition -> since.putIfAbsent(partition, now));
        return since.entrySet().stream()
                .filter(restore -> restore.getValue().plus(USUAL).isBefore(now))
                .map(
                        restore -> "partition " + restore.getKey()
                                + " has not run for over a minute: its changelog is long,"
                                + " Kafka has yet to finish a rebalance, or a transaction hangs (`kafka-transactions.sh find-hanging`)")
                .toList();
    }
}
