package io.podledger.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads a consumer's partitions up to an end. It goes by position: a last offset is often a transaction's marker. */
public final class CatchUp {
    private static final Duration POLL = Duration.ofMillis(50);

    private CatchUp() {}

    /** To where they end now. Throws KafkaException if nothing comes for that long. */
    public static <K, V> void toEnd(
            Consumer<K, V> consumer, Duration patience, java.util.function.Consumer<ConsumerRecord<K, V>> each) {
        until(consumer, consumer.endOffsets(consumer.assignment(), patience), partition -> true, patience, each);
    }

    /** Up to those offsets, or for as long as a partition is wanted. It leaves each partition at its end. */
    public static <K, V> void until(
            Consumer<K, V> consumer,
            Map<TopicPartition, Long> ends,
            IntPredicate wanted,
            Duration patience,
            java.util.function.Consumer<ConsumerRecord<K, V>> each) {
        var open = new HashMap<>(ends);
        long progressNanos = System.nanoTime();
        try {
            while (true) {
                open.entrySet().removeIf(end -> finish(consumer, end.getKey(), end.getValue(), wanted, patience));
                if (open.isEmpty()) {
                    return;
                } else if (System.nanoTime() - progressNanos > patience.toNanos()) {
                    throw new KafkaException(open.keySet().iterator().next().topic() + " has given nothing for "
                            + patience.toSeconds() + " s");
                }
                ConsumerRecords<K, V> polled = consumer.poll(POLL);
                open.forEach((partition, end) -> {
                    for (ConsumerRecord<K, V> record : polled.records(partition)) {
                        if (record.offset() < end) {
                            each.accept(record);
                        }
                    }
                });

                // The records of an aborted transaction are passed over, and only the offsets tell of them.
                progressNanos = polled.isEmpty() && polled.nextOffsets().isEmpty() ? progressNanos : System.nanoTime();
            }
        } finally {
            consumer.resume(ends.keySet());
        }
    }

    private static boolean finish(
            Consumer<?, ?> consumer, TopicPartition partition, long end, IntPredicate wanted, Duration patience) {
        if (wanted.test(partition.partition()) && consumer.position(partition, patience) < end) {
            return false;
        }
        consumer.seek(partition, end);
        consumer.pause(List.of(partition));
        return true;
    }
}
