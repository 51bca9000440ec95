package io.podledger.kafka.broker;

import io.podledger.kafka.Daemons;
import io.podledger.kafka.Kafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does for the embedded broker what an operator does with {@code kafka-transactions.sh}. Kafka 4.4 ends a transaction
 * with no marker on a partition that has no leader just then, as when a broker that has stalled fences itself. A store
 * can then never be restored, since its changelog cannot be read to the end.
 */
public final class HangingTransactions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HangingTransactions.class);

    /** Two heartbeats, so that a producer that goes on has closed its changelog's transaction with its next. */
    private static final Duration INTERVAL = Duration.ofSeconds(10);

    private final ScheduledExecutorService thread = Daemons.named("transactions", 1);
    private final Admin admin;
    private List<AbortTransactionSpec> suspects = List.of();

    @SuppressWarnings("FutureReturnValueIgnored") // A round that fails is followed by the next.
    public HangingTransactions(EmbeddedBroker broker, Consumer<Throwable> onFatal) {
        admin = Admin.create(Kafka.at(broker.address()));
        thread.scheduleWithFixedDelay(
                Daemons.guarded(this::round, onFatal), INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void round() {
        try {
            List<AbortTransactionSpec> found = unknownToTheCoordinator();
            for (AbortTransactionSpec open :
                    stuck(found.stream().filter(suspects::contains).toList())) {
                admin.abortTransaction(open).all().get();
                LOG.warn("Aborted a transaction that the broker had left hanging: partition={}", open.topicPartition());
            }
            suspects = found;
        } catch (ExecutionException e) {
            LOG.debug("Could not look for hanging transactions", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Only one that holds up a changelog is known to have been aborted. After a commit, its producer goes on. */
    static List<AbortTransactionSpec> stuck(List<AbortTransactionSpec> hanging) {
        return hanging.stream()
                .filter(open -> hanging.stream()
                        .anyMatch(other -> isOnAChangelog(other)
                                && other.producerId() == open.producerId()
                                && other.producerEpoch() == open.producerEpoch()))
                // The changelogs come last: once they are free, the producer could commit the rest.
                .sorted(Comparator.comparing(HangingTransactions::isOnAChangelog))
                .toList();
    }

    private static boolean isOnAChangelog(AbortTransactionSpec open) {
        return open.topicPartition().topic().endsWith("-changelog");
    }

    private List<AbortTransactionSpec> unknownToTheCoordinator() throws ExecutionException, InterruptedException {
        var open = new ArrayList<AbortTransactionSpec>();
        admin.describeProducers(partitions())
                .all()
                .get()
                .forEach((partition, state) -> state.activeProducers().stream()
                        .filter(producer ->
                                producer.currentTransactionStartOffset().isPresent())
                        .forEach(producer -> open.add(new AbortTransactionSpec(
                                partition,
                                producer.producerId(),
                                (short) producer.producerEpoch(),
                                producer.coordinatorEpoch().orElse(0)))));
        Collection<String> ids = admin.listTransactions().all().get().stream()
                .map(TransactionListing::transactionalId)
                .toList();
        Map<Long, Set<TopicPartition>> known = admin.describeTransactions(ids).all().get().values().stream()
                .collect(Collectors.toMap(TransactionDescription::producerId, TransactionDescription::topicPartitions));
        open.removeIf(one -> known.getOrDefault(one.producerId(), Set.of()).contains(one.topicPartition()));
        return open;
    }

    private List<TopicPartition> partitions() throws ExecutionException, InterruptedException {
        Set<String> names = admin.listTopics(new ListTopicsOptions().listInternal(true))
                .names()
                .get();
        return admin.describeTopics(names).allTopicNames().get().values().stream()
                .flatMap(topic -> topic.partitions().stream()
                        .map(partition -> new TopicPartition(topic.name(), partition.partition())))
                .toList();
    }

    @Override
    public void close() {
        thread.shutdownNow();
        admin.close(Duration.ZERO);
    }
}
