package io.podledger.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Reads committed records of one output topic, with a consumer of its own and no group. One thread at a time. */
public final class Tail implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration STALLED = Duration.ofSeconds(60);

    /**
     * A record.
     *
     * @param value absent for a tombstone
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to copy.
    public record Entry(int partition, long offset, byte @Nullable [] key, byte @Nullable [] value) {
        public boolean saysTheSameAs(@Nullable Entry other) {
            return other != null && Arrays.equals(key, other.key) && Arrays.equals(value, other.value);
        }

        public String keyText() {
            return key == null ? "" : new String(key, UTF_8);
        }

        public @Nullable String valueText() {
            return value == null ? null : new String(value, UTF_8);
        }
    }

    /** Opens tails on one Kafka cluster. */
    public record Opener(Map<String, Object> client, String prefix, int partitions) {
        /** Throws a Failure if Kafka cannot be reached, or does not have the topics. */
        public static Opener find(Map<String, Object> client, String prefix) {
            String events = Topic.EVENTS.named(prefix);
            try (var consumer = consumer(client, IsolationLevel.READ_COMMITTED)) {
                int partitions = consumer.partitionsFor(events).size();
                if (partitions == 0) {
                    throw Failure.badInput("there is no topic " + events + ": check --topic-prefix");
                }
                return new Opener(client, prefix, partitions);
            } catch (KafkaException e) {
                throw Failure.unavailable("cannot reach Kafka at " + client.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG)
                        + ": " + Failure.rootMessage(e) + "; check --bootstrap-server and --kafka-config");
            }
        }

        public boolean has(String topic) {
            try (var consumer = consumer(client, IsolationLevel.READ_COMMITTED)) {
                return !ask(() -> consumer.partitionsFor(topic)).isEmpty();
            }
        }

        /** At the start of every partition. */
        public Tail open(Topic topic) {
            return open(topic.named(prefix));
        }

        public Tail open(String topic) {
            return new Tail(client, topic, IntStream.range(0, partitions), IsolationLevel.READ_COMMITTED);
        }

        /** At the start of the one partition that has the namespace. */
        public Tail open(Topic topic, NamespaceKey key) {
            return new Tail(
                    client,
                    topic.named(prefix),
                    IntStream.of(Partitioner.partitionOf(key.toString(), partitions)),
                    IsolationLevel.READ_COMMITTED);
        }

        /** Unlike a tail's own ends, these lie beyond a transaction that is committed but still being closed. */
        public List<Long> highWatermarks(Topic topic) {
            try (var tail = new Tail(
                    client, topic.named(prefix), IntStream.range(0, partitions), IsolationLevel.READ_UNCOMMITTED)) {
                return tail.ends();
            }
        }
    }

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<TopicPartition> partitions;

    private Tail(Map<String, Object> client, String topic, IntStream numbers, IsolationLevel isolation) {
        consumer = consumer(client, isolation);
        partitions =
                numbers.mapToObj(number -> new TopicPartition(topic, number)).toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
    }

    private static KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> client, IsolationLevel isolation) {
        var config = new HashMap<>(client);
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation.toString());
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, (int) TIMEOUT.toMillis());
        config.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 1 << 20);
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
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

    /** Reads up to those offsets, or for as long as a partition is wanted. */
    public void readUntil(List<Long> ends, IntPredicate wanted, Consumer<Entry> each) {
        readUntil(ends, wanted, STALLED, each);
    }

    /** Throws a Failure if nothing comes for that long, and can then go on from where it was. */
    public void readUntil(List<Long> ends, IntPredicate wanted, Duration patience, Consumer<Entry> each) {
        Map<TopicPartition, Long> byPartition =
                IntStream.range(0, partitions.size()).boxed().collect(Collectors.toMap(partitions::get, ends::get));
        try {
            CatchUp.until(consumer, byPartition, wanted, patience, record -> each.accept(entryOf(record)));
        } catch (KafkaException e) {
            throw unreadable(e);
        }
    }

    /** By partition, the record at each of those offsets, where there is one. It leaves the tail anywhere. */
    public Map<Integer, Entry> at(List<Long> offsets) {
        List<Long> starts = starts();
        List<Long> ends = ends();
        List<Long> held = IntStream.range(0, offsets.size())
                .mapToObj(i -> offsets.get(i) < starts.get(i) ? ends.get(i) : Math.min(offsets.get(i), ends.get(i)))
                .toList();
        var found = new HashMap<Integer, Entry>();
        seek(held);
        readUntil(
                IntStream.range(0, held.size())
                        .mapToObj(i -> Math.min(held.get(i) + 1, ends.get(i)))
                        .toList(),
                partition -> true,
                entry -> found.putIfAbsent(entry.partition(), entry));
        return found;
    }

    public List<Entry> poll(Duration patience) {
        var entries = new ArrayList<Entry>();
        ask(() -> consumer.poll(patience)).forEach(record -> entries.add(entryOf(record)));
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
            throw unreadable(e);
        }
    }

    private static Failure unreadable(KafkaException error) {
        return Failure.unavailable("cannot read from Kafka: " + Failure.rootMessage(error));
    }

    private static Entry entryOf(ConsumerRecord<byte[], byte[]> record) {
        return new Entry(record.partition(), record.offset(), record.key(), record.value());
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
