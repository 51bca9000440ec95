package io.podledger.ingest.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;

/** What Kafka has yet to acknowledge, by partition. Any thread may use it. */
final class Backlog {
    /** Leases are renewed more often than this, so a Kafka that answers is heard from. */
    private static final Duration SLOW = Duration.ofSeconds(10);

    private static final Duration STUCK = Duration.ofSeconds(30);

    private static final class Waiting {
        private long records;
        private long progressAtNanos;
    }

    private final LongSupplier nanos;
    private final Map<TopicPartition, Waiting> partitions = new HashMap<>();
    private long answeredAtNanos;
    private long answeringSinceNanos;

    Backlog(LongSupplier nanos) {
        this.nanos = nanos;
        answeredAtNanos = nanos.getAsLong();
        answeringSinceNanos = answeredAtNanos;
    }

    synchronized void sent(TopicPartition partition) {
        Waiting waiting = partitions.computeIfAbsent(partition, first -> new Waiting());
        if (waiting.records++ == 0) {
            waiting.progressAtNanos = nanos.getAsLong();
        }
    }

    synchronized void answered(TopicPartition partition) {
        long now = nanos.getAsLong();
        answeringSinceNanos = isOver(SLOW, answeredAtNanos) ? now : answeringSinceNanos;
        answeredAtNanos = now;
        Waiting waiting = requireNonNull(partitions.get(partition));
        waiting.records--;
        waiting.progressAtNanos = now;
    }

    synchronized boolean isHeldUp() {
        return waitingFor(SLOW).isPresent();
    }

    /** One that takes nothing while Kafka answers for others. That is no outage, and waiting may never end it. */
    synchronized Optional<TopicPartition> stuck() {
        return !isOver(SLOW, answeredAtNanos) && isOver(STUCK, answeringSinceNanos)
                ? waitingFor(STUCK)
                : Optional.empty();
    }

    private Optional<TopicPartition> waitingFor(Duration time) {
        return partitions.entrySet().stream()
                .filter(partition ->
                        partition.getValue().records > 0 && isOver(time, partition.getValue().progressAtNanos))
                .map(Map.Entry::getKey)
                .findAny();
    }

    private boolean isOver(Duration time, long sinceNanos) {
        return nanos.getAsLong() - sinceNanos > time.toNanos();
    }
}
