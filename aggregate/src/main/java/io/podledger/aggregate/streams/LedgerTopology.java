package io.podledger.aggregate.streams;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.kafka.StreamsNames;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.Stores;

/**
 * Two sources, one processor with a store for each, and a sink per output topic. Nothing is repartitioned, so one task
 * has all that concerns a namespace.
 */
final class LedgerTopology {

    private static final List<Topic> OUTPUTS = List.of(
            Topic.NAMESPACES,
            Topic.APPLICATIONS,
            Topic.COMPLETIONS,
            Topic.HEARTBEATS,
            Topic.REJECTED,
            Topic.RECOMMENDATIONS,
            Topic.SPANS);

    /** A task takes the record with the earliest time first, so a sample gives way to events for this long. */
    private static final Duration SAMPLES_YIELD = Duration.ofMinutes(1);

    private LedgerTopology() {}

    public static Topology build(
            String prefix,
            int partitions,
            LedgerConfig config,
            MeterRegistry meters,
            RunMeters runs,
            Tasks tasks,
            StoreUpgrade.Finder upgrades) {
        var topology = new Topology();
        addSource(topology, Topic.EVENTS, prefix, Duration.ZERO);
        addSource(topology, Topic.SAMPLES, prefix, SAMPLES_YIELD);
        topology.addProcessor(
                "fold",
                () -> new LedgerProcessor(
                        Topic.SAMPLES.named(prefix), partitions, config, meters, runs, tasks, upgrades),
                Topic.EVENTS.name(),
                Topic.SAMPLES.name());
        for (String store : List.of(StreamsNames.LEDGER_STORE, StreamsNames.SAMPLES_STORE)) {
            topology.addStateStore(
                    Stores.keyValueStoreBuilder(
                            Stores.persistentKeyValueStore(store), Serdes.String(), Serdes.ByteArray()),
                    "fold");
        }
        topology.addStateStore(CommitHook.builder(), "fold");
        Serializer<LedgerProcessor.Outgoing> json =
                (topic, outgoing) -> outgoing.value() == null ? null : Json.write(outgoing.value());
        @SuppressWarnings("removal") // The interface's only abstract method is the deprecated one.
        StreamPartitioner<String, LedgerProcessor.Outgoing> stated =
                (topic, key, outgoing, count) -> Optional.of(Set.of(outgoing.partition()));
        OUTPUTS.forEach(topic ->
                topology.addSink(topic.name(), topic.named(prefix), new StringSerializer(), json, stated, "fold"));
        return topology;
    }

    // The folds have their own time; a record's timestamp, which may be anything, must not stop them.
    private static void addSource(Topology topology, Topic topic, String prefix, Duration delay) {
        TimestampExtractor arrival = (record, partitionTime) -> System.currentTimeMillis() + delay.toMillis();
        topology.addSource(
                (AutoOffsetReset) null,
                topic.name(),
                arrival,
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                topic.named(prefix));
    }
}
