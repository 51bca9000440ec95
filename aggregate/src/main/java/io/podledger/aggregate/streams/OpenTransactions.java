package io.podledger.aggregate.streams;

import static java.util.Objects.requireNonNull;

import io.podledger.kafka.topics.KafkaNeeds;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Finds a transaction that stays open on one of the topics. Nobody who reads only what is committed gets past it. */
final class OpenTransactions {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Twice the time between a broker's rounds, in which it aborts those that have run out. */
    private static final Duration FOR_THE_BROKER = Duration.ofSeconds(20);

    private static final int MOST_NAMED = 3;

    private record Open(long offset, long sinceNanos) {}

    private final Admin admin;
    private final Map<TopicPartition, OffsetSpec> partitions;
    private final Duration longest;
    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile long askedAtNanos = System.nanoTime() - INTERVAL_NANOS;
    private Map<TopicPartition, Open> open = Map.of();
    private volatile List<String> hanging = List.of();

    OpenTransactions(Admin admin, StreamsSettings settings) {
        this.admin = admin;
        this.longest = FOR_THE_BROKER.plusMillis(settings.transactionMillis());
        this.partitions = new KafkaNeeds(settings.prefix())
                .topics().stream()
                        .flatMap(topic -> IntStream.range(0, settings.partitions())
                                .mapToObj(number -> new TopicPartition(topic.name(), number)))
                        .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
    }

    /** As of the last answer. It asks only while it is asked, and does not wait. */
    Optional<String> trouble() {
        if (System.nanoTime() - askedAtNanos > INTERVAL_NANOS && asking.compareAndSet(false, true)) {
            askedAtNanos = System.nanoTime();
            // In this order, a stable offset below the end proves that a transaction is open.
            var unused = ends(IsolationLevel.READ_UNCOMMITTED)
                    .thenCompose(ends -> ends(IsolationLevel.READ_COMMITTED).thenAccept(stable -> note(stable, ends)))
                    .whenComplete((done, error) -> asking.set(false));
        }
        List<String> found = hanging;
        return found.isEmpty()
                ? Optional.empty()
                : Optional.of("a transaction is hanging on "
                        + found.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                        + (found.size() > MOST_NAMED ? " and " + (found.size() - MOST_NAMED) + " more" : "")
                        + ", and consumers get nothing after it: see `kafka-transactions.sh find-hanging`");
    }

    private CompletionStage<Map<TopicPartition, ListOffsetsResultInfo>> ends(IsolationLevel isolation) {
        return admin.listOffsets(partitions, new ListOffsetsOptions(isolation))
                .all()
                .toCompletionStage();
    }

    private synchronized void note(
            Map<TopicPartition, ListOffsetsResultInfo> stable, Map<TopicPartition, ListOffsetsResultInfo> ends) {
        long now = System.nanoTime();
        var still = new HashMap<TopicPartition, Open>();
        stable.forEach((partition, first) -> {
            if (first.offset() < requireNonNull(ends.get(partition)).offset()) {
                Open was = open.get(partition);
                still.put(partition, was != null && was.offset == first.offset() ? was : new Open(first.offset(), now));
            }
        });
        open = still;
        hanging = still.entrySet().stream()
                .filter(one -> now - one.getValue().sinceNanos > longest.toNanos())
                .map(one -> one.getKey() + " at offset " + one.getValue().offset)
                .sorted()
                .toList();
    }
}
