package io.podledger.aggregate.streams;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/** Runs the topology exactly once, and lets queries read what it has committed. */
public final class LedgerStreams implements Partitions, AutoCloseable {
    /**
     * How to run.
     *
     * @param client properties for every Kafka client
     * @param instance names this instance across restarts, so that it gets its partitions back without a wait
     */
    public record Settings(
            Map<String, Object> client,
            String prefix,
            int partitions,
            Keeping keeping,
            Path stateDir,
            String instance) {}

    /** Before compression, which is when the producer checks. The broker's limit applies after it. */
    public static final int MAX_ENTRY_BYTES = 16 << 20;

    private final KafkaStreams streams;
    private final int partitions;

    /** After a fatal error nothing more is processed. */
    public LedgerStreams(Settings settings, MeterRegistry meters, Consumer<Throwable> onFatal) {
        partitions = settings.partitions;
        streams = new KafkaStreams(
                LedgerTopology.build(settings.prefix, partitions, settings.keeping, meters),
                new StreamsConfig(config(settings)));
        streams.setUncaughtExceptionHandler(error -> {
            onFatal.accept(error);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    }

    public static String group(String prefix) {
        return prefix + "aggregate";
    }

    public static String changelog(String prefix) {
        return group(prefix) + "-" + LedgerTopology.STORE + "-changelog";
    }

    private static Map<String, Object> config(Settings settings) {
        var config = new HashMap<String, Object>();
        config.put(StreamsConfig.STATE_DIR_CONFIG, settings.stateDir.toString());
        config.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StoreTuning.class);
        config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 50);
        // Events do not wait for samples that are still being fetched.
        config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1L);
        config.put(StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), MAX_ENTRY_BYTES);
        config.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 5);
        config.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG), settings.instance);
        config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
        config.putAll(settings.client);
        // The guarantees rest on these, so they come last.
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, group(settings.prefix));
        config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        config.put("enable.transactional.statestores", true);
        config.put("default.interactive.query.isolation.level", "READ_COMMITTED");
        return config;
    }

    public void start() {
        streams.start();
    }

    public boolean isAlive() {
        return !streams.state().hasStartedOrFinishedShuttingDown();
    }

    @Override
    public int count() {
        return partitions;
    }

    @Override
    public int partitionOf(NamespaceKey key) {
        return Murmur2.partition(key.toString(), partitions);
    }

    @Override
    public <T> T read(int partition, Function<Replica, T> query) {
        try {
            return query.apply(new Replica(
                    partition,
                    store(LedgerTopology.STORE, partition),
                    store(LedgerTopology.SAMPLES_STORE, partition),
                    null));
        } catch (InvalidStateStoreException e) {
            throw moving(partition);
        } catch (IllegalStateException e) {
            // Streams says so when it is shutting down.
            throw streams.state().isRunningOrRebalancing() ? e : moving(partition);
        }
    }

    private StoreReader store(String name, int partition) {
        return new EncodedReader(streams.store(
                StoreQueryParameters.fromNameAndType(name, QueryableStoreTypes.<String, byte[]>keyValueStore())
                        .withPartition(partition)));
    }

    private static Failure moving(int partition) {
        return Failure.unavailable("partition " + partition + " is being restored or moved");
    }

    @Override
    public void close() {
        streams.close(Duration.ofSeconds(20));
    }
}
