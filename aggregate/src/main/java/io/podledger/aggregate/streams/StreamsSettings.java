package io.podledger.aggregate.streams;

import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.topics.KafkaNeeds;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * How to run the topology.
 *
 * @param client properties for every Kafka client
 * @param replicas of the changelogs on Kafka
 * @param instance names this instance across restarts, so that it gets its partitions back without a wait
 * @param address the {@code HOST:PORT} at which other instances reach this one
 */
public record StreamsSettings(
        Map<String, Object> client,
        String prefix,
        int partitions,
        int replicas,
        LedgerConfig ledgerConfig,
        Path stateDir,
        String instance,
        String address,
        int standbys,
        int threads,
        long storeMemoryBytes) {

    /** The least that a broker allows by default. A dead instance's partitions move after this long. */
    private static final int SESSION_MILLIS = 6000;

    /** A dead instance's open transaction holds up its successor until the broker gives up on it. */
    private static final int TRANSACTION_MILLIS = 5000;

    /** A join that the broker never answers is sent again after this long, and a rebalance waits no longer for anyone. */
    private static final int REBALANCE_MILLIS = 45_000;

    /** The broker aborts one that is open for longer. */
    int transactionMillis() {
        return TRANSACTION_MILLIS + chosenCommitMillis();
    }

    /** A transaction is open for all of a commit interval. */
    private int chosenCommitMillis() {
        return (int) ConfigDef.parseType(
                StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
                client.getOrDefault(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 0).toString(),
                ConfigDef.Type.INT);
    }

    StreamsConfig toConfig() {
        var config = new HashMap<String, Object>();
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
        config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StoreTuning.class);
        config.put(StoreTuning.BYTES_CONFIG, storeMemoryBytes);
        config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, CommitPacer.AT_THE_LATEST.toMillis());
        config.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
        config.put(CommitPacer.FIXED_CONFIG, client.containsKey(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG));

        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), CommitPacer.POLL_RECORDS);
        config.put(
                StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG),
                Stream.concat(
                                Stream.of(CommitPacer.Polls.class.getName()),
                                Stream.ofNullable(client.get(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG))
                                        .map(String::valueOf))
                        .collect(Collectors.joining(",")));
        config.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 128 << 10);
        // Events do not wait for samples that are still being fetched.
        config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1L);
        // An outage of Kafka is waited out, and the answers say that they are stale.
        config.put(StreamsConfig.TASK_TIMEOUT_MS_CONFIG, Duration.ofDays(1).toMillis());
        // Each task that is restored asks for its offsets behind the last one's fetch, which waits while there is
        // nothing.
        config.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 50);
        config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, standbys);
        config.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000L);
        config.put(StreamsConfig.REPLICATION_FACTOR_CONFIG, replicas);
        config.put(StreamsConfig.topicPrefix(TopicConfig.MAX_MESSAGE_BYTES_CONFIG), KafkaNeeds.MAX_ENTRY_BYTES);
        config.put(StreamsConfig.APPLICATION_SERVER_CONFIG, address);
        config.put(StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), KafkaNeeds.MAX_ENTRY_BYTES);
        // Nobody may read a record before its commit, and that sends whatever waits.
        config.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), CommitPacer.AT_THE_LATEST.toMillis());
        config.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
        config.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), transactionMillis());
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), instance);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), SESSION_MILLIS);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 1000);
        config.put(ConsumerConfig.MAX_POLL_INTERVAL_MS_CONFIG, REBALANCE_MILLIS);
        config.putAll(client);
        // The guarantees rest on these, so they come last.
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, StreamsNames.group(prefix));
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put("enable.transactional.statestores", true);
        config.put("default.interactive.query.isolation.level", "READ_COMMITTED");
        return new StreamsConfig(config);
    }
}
