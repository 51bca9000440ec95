package io.podledger.history;

import static java.util.Objects.requireNonNull;

import io.podledger.history.table.HistoryRecords;
import io.podledger.history.table.HistoryTables;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.model.Failure;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.span.ControlRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the topics of spans and of completions into the tables, from where those had come. One thread at a time. */
public final class TopicLoader implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(TopicLoader.class);

    /** Above what one commit publishes. An upgrade writes no watermarks, and compaction takes most away. */
    private static final int MOST_HELD = 25_000;

    private record Held(String key, @Nullable Versioned value) {}

    private final Tail.Opener tails;
    private final HistoryTables tables;
    private final Admin admin;
    private final Map<Topic, Tail> topics = new EnumMap<>(Topic.class);
    private final Map<Topic, List<Long>> positions = new EnumMap<>(Topic.class);

    /** By partition, the spans of a commit whose watermark has yet to come: half of one could count a pod twice, or not at all. */
    private final Map<Integer, List<Held>> held = new HashMap<>();

    private final AtomicLong passed = new AtomicLong();

    public TopicLoader(Tail.Opener tails, HistoryTables tables) {
        // It fetches only what it knows to be there, so no fetch need wait.
        var client = new HashMap<>(tails.client());
        client.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
        this.tails = new Tail.Opener(client, tails.prefix(), tails.partitions());
        this.tables = tables;
        this.admin = Admin.create(tails.client());
    }

    /** Goes to where the tables had come. Returns false if the topics no longer have that place. */
    public boolean resume() {
        for (Topic topic : HistoryTopics.ALL) {
            Tail tail = topics.computeIfAbsent(topic, tails::open);
            List<Long> starts = tail.starts();
            List<Long> ends = endsOf(topic, Duration.ofSeconds(10));
            var next = new ArrayList<Long>();
            for (int i = 0; i < tails.partitions(); i++) {
                next.add(tables.offsetOf(topic, i).orElse(starts.get(i)));
                if (next.get(i) < starts.get(i) || next.get(i) > ends.get(i)) {
                    return false;
                }
            }
            tail.seek(next);
            positions.put(topic, next);
        }
        held.clear();
        return true;
    }

    /** How many offsets there are to read. */
    public long lag(Duration patience) {
        return HistoryTopics.ALL.stream()
                .mapToLong(topic -> sum(endsOf(topic, patience)) - sum(requireNonNull(positions.get(topic))))
                .sum();
    }

    /** How many it has read. Any thread may ask. */
    public long passed() {
        return passed.get();
    }

    /**
     * Reads all that has been committed, the completions first, so that no watermark is ahead of them. A partition whose transaction stays open
     * for that long is read up to it, and is then named. Throws a Failure if Kafka gives nothing.
     *
     * @param goOn is asked all the time
     */
    public Optional<String> catchUp(Duration patience, BooleanSupplier goOn) {
        SettledEnds spans = settled(Topic.SPANS, patience);
        SettledEnds runs = settled(Topic.COMPLETIONS, patience);
        read(Topic.COMPLETIONS, runs.offsets(), patience, goOn);
        List<Long> reached = requireNonNull(positions.get(Topic.SPANS));
        read(
                Topic.SPANS,
                IntStream.range(0, tails.partitions())
                        .mapToObj(i -> runs.isHeldUp(i)
                                ? reached.get(i)
                                : spans.offsets().get(i))
                        .toList(),
                patience,
                goOn);
        return Stream.concat(runs.heldUp().stream(), spans.heldUp().stream())
                .findFirst()
                .map(partition -> "a transaction stays open on " + partition);
    }

    private void read(Topic topic, List<Long> ends, Duration patience, BooleanSupplier goOn) {
        List<Long> next = requireNonNull(positions.get(topic));
        if (!ends.equals(next)) {
            requireNonNull(topics.get(topic)).readUntil(ends, partition -> true, patience, entry -> {
                if (!goOn.getAsBoolean()) {
                    throw Failure.unavailable("this server is stopping");
                }
                take(topic, entry);
                passed.addAndGet(entry.offset() + 1 - next.set(entry.partition(), entry.offset() + 1));
            });
            positions.put(topic, new ArrayList<>(ends));
        }
    }

    private void take(Topic topic, Tail.Entry entry) {
        int partition = entry.partition();
        List<Held> waiting =
                topic == Topic.SPANS ? held.computeIfAbsent(partition, number -> new ArrayList<>()) : new ArrayList<>();
        Versioned value = null;
        try {
            value = HistoryRecords.decode(topic, entry.keyText(), entry.value());
            waiting.add(new Held(entry.keyText(), value));
        } catch (ProblemException e) {
            LOG.warn(
                    "Skipped a stranger's record: topic={} partition={} offset={} problem={}",
                    topic.named(tails.prefix()),
                    partition,
                    entry.offset(),
                    e.problem());
        }
        if (topic != Topic.SPANS || value instanceof ControlRecord.Watermark || waiting.size() >= MOST_HELD) {
            waiting.forEach(record -> tables.add(partition, record.key, record.value));
            waiting.clear();
            tables.reached(topic, partition, entry.offset() + 1);
            tables.flushIfFull();
        }
    }

    private SettledEnds settled(Topic topic, Duration patience) {
        return SettledEnds.await(admin, partitionsOf(topic), requireNonNull(positions.get(topic)), patience);
    }

    private List<Long> endsOf(Topic topic, Duration patience) {
        return SettledEnds.ask(admin, partitionsOf(topic), IsolationLevel.READ_UNCOMMITTED, patience);
    }

    private List<TopicPartition> partitionsOf(Topic topic) {
        return IntStream.range(0, tails.partitions())
                .mapToObj(number -> new TopicPartition(topic.named(tails.prefix()), number))
                .toList();
    }

    private static long sum(List<Long> offsets) {
        return offsets.stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public void close() {
        topics.values().forEach(Tail::close);
        admin.close(Duration.ZERO);
    }
}
