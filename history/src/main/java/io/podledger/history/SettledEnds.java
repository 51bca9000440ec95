package io.podledger.history;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * Where a topic's partitions end once the transactions that are under way have. One that has been committed may still be being closed.
 *
 * @param offsets no transaction is open before these
 * @param heldUp those whose transaction has not ended in time
 */
record SettledEnds(List<Long> offsets, List<TopicPartition> heldUp) {

    /** Kafka tells nobody when a transaction ends. */
    private static final Duration BETWEEN_ASKING = Duration.ofMillis(10);

    /** For a reader that has reached those offsets. */
    static SettledEnds await(Admin admin, List<TopicPartition> partitions, List<Long> reached, Duration patience) {
        long startNanos = System.nanoTime();
        List<Long> written = ask(admin, partitions, IsolationLevel.READ_UNCOMMITTED, patience);
        if (written.equals(reached)) {
            return new SettledEnds(written, List.of());
        }
        while (true) {
            List<Long> stable = ask(admin, partitions, IsolationLevel.READ_COMMITTED, patience);
            List<TopicPartition> open = IntStream.range(0, partitions.size())
                    .filter(i -> stable.get(i) < written.get(i))
                    .mapToObj(partitions::get)
                    .toList();
            if (open.isEmpty() || System.nanoTime() - startNanos > patience.toNanos()) {
                return new SettledEnds(stable, open);
            }
            LockSupport.parkNanos(BETWEEN_ASKING.toNanos());
        }
    }

    /** Throws a Failure if Kafka does not answer. */
    static List<Long> ask(Admin admin, List<TopicPartition> partitions, IsolationLevel isolation, Duration patience) {
        try {
            var ends = admin.listOffsets(
                            partitions.stream()
                                    .collect(
                                            Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest())),
                            new ListOffsetsOptions(isolation).timeoutMs((int) patience.toMillis()))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            return partitions.stream()
                    .map(partition -> requireNonNull(ends.get(partition)).offset())
                    .toList();
        } catch (CompletionException e) {
            throw Failure.unavailable("cannot read from Kafka: " + Failure.rootMessage(e));
        }
    }

    boolean isHeldUp(int partition) {
        return heldUp.stream().anyMatch(one -> one.partition() == partition);
    }
}
