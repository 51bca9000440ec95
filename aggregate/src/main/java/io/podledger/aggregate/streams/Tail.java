package io.podledger.aggregate.streams;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads committed records of one output topic, with a consumer of its own and no group. One thread at a time. */
public final class Tail implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /**
     * A record.
     *
     * @param value absent for a tombstone
     */
    public record Entry(
            int partition,
            long offset,
            String key,
            @Nullable String value) {}

    /** Opens tails on one Kafka cluster. */
    public record Opener(Map<String, Object> client, String prefix, int partitions) {
        /** At the start of every partition. */
        public Tail open(Topic topic) {
            return new Tail(this, topic, IntStream.range(0, partitions).boxed().toList());
        }

        /** At the start of the one partition that has the namespace. */
        public Tail open(Topic topic, NamespaceKey key) {
            return new Tail(this, topic, List.of(Murmur2.partition(key.toString(), partitions)));
        }
    }

    private final KafkaConsumer<String, String> consumer;
    private final List<TopicPartition> partitions;

    private Tail(Opener opener, Topic topic, List<Integer> numbers) {
        var config = new HashMap<>(opener.client);
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
        config.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 20);
        consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
        partitions = numbers.stream()
                .map(number -> new TopicPartition(topic.named(opener.prefix), number))
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
    }

    /** Offsets are listed in the order of the partitions. */
    public List<Long> starts() {
        return ask(() -> inOrder(consumer.beginningOffsets(partitions)));
    }

    public List<Long> ends() {
        return ask(() -> inOrder(consumer.endOffsets(partitions)));
    }

    /** The first records that were written at or after that time. */
    public List<Long> offsetsAt(Instant time) {
        return ask(() -> {
            var offsets = new HashMap<>(consumer.endOffsets(partitions));
            consumer.offsetsForTimes(partitions.stream()
                            .collect(Collectors.toMap(
                                    partition -> partition, partition -> Math.max(0, time.toEpochMilli()))))
                    .forEach((partition, found) -> offsets.computeIfPresent(
                            partition, (same, end) -> found == null ? end : Math.min(end, found.offset())));
            return inOrder(offsets);
        });
    }

    public void seek(List<Long> offsets) {
        IntStream.range(0, partitions.size()).forEach(i -> consumer.seek(partitions.get(i), offsets.get(i)));
    }

    /** By position, not by the records seen: a partition's last offset is usually a transaction marker. */
    public boolean hasReached(List<Long> offsets) {
        return ask(() -> IntStream.range(0, partitions.size())
                .allMatch(i -> consumer.position(partitions.get(i)) >= offsets.get(i)));
    }

    public List<Entry> poll(Duration patience) {
        var entries = new ArrayList<Entry>();
        ask(() -> consumer.poll(patience))
                .forEach(record -> entries.add(new Entry(
                        record.partition(), record.offset(), requireNonNullElse(record.key(), ""), record.value())));
        return entries;
    }

    private List<Long> inOrder(Map<TopicPartition, Long> offsets) {
        return partitions.stream()
                .map(partition -> requireNonNull(offsets.get(partition)))
                .toList();
    }

    private static <T> T ask(Supplier<T> call) {
        try {
            return call.get();
        } catch (KafkaException e) {
            throw Failure.unavailable("cannot read from Kafka: " + Failure.rootMessage(e));
        }
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
