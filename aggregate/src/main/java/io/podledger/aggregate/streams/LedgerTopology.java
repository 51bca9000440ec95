package io.podledger.aggregate.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.ledger.Ledger;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Rejection;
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
import org.apache.kafka.streams.processor.WallclockTimestampExtractor;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One source, one processor, one store, and a sink per output topic. Nothing is repartitioned. */
public final class LedgerTopology {
    public static final String STORE = "ledger";

    private static final Logger LOG = LoggerFactory.getLogger(LedgerTopology.class);
    private static final List<Topic> OUTPUTS =
            List.of(Topic.NAMESPACES, Topic.APPLICATIONS, Topic.COMPLETIONS, Topic.HEARTBEATS, Topic.REJECTED);

    /** An application's key would hash elsewhere, so every record names its partition. */
    private record Outgoing(int partition, @Nullable Versioned value) {}

    private LedgerTopology() {}

    public static Topology build(String prefix, int partitions, Keeping keeping, MeterRegistry meters) {
        var topology = new Topology();
        // The ledger has its own time; a record's timestamp, which may be anything, must not stop it.
        topology.addSource(
                (AutoOffsetReset) null,
                "events",
                new WallclockTimestampExtractor(),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                Topic.EVENTS.named(prefix));
        topology.addProcessor("fold", () -> new Fold(partitions, keeping, meters), "events");
        topology.addStateStore(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(STORE), Serdes.String(), Serdes.ByteArray())
                        .withCachingEnabled(),
                "fold");
        Serializer<Outgoing> json = (topic, outgoing) -> outgoing.value == null ? null : Json.write(outgoing.value);
        @SuppressWarnings("removal") // The interface's only abstract method is the deprecated one.
        StreamPartitioner<String, Outgoing> stated =
                (topic, key, outgoing, count) -> Optional.of(Set.of(outgoing.partition));
        OUTPUTS.forEach(topic ->
                topology.addSink(topic.name(), topic.named(prefix), new StringSerializer(), json, stated, "fold"));
        return topology;
    }

    private static final class Fold implements Processor<byte[], byte[], String, Outgoing> {
        private final int partitions;
        private final Keeping keeping;
        private final MeterRegistry meters;
        private final Counter events;
        private @Nullable ProcessorContext<String, Outgoing> context;
        private @Nullable Ledger ledger;

        Fold(int partitions, Keeping keeping, MeterRegistry meters) {
            this.keeping = keeping;
            this.partitions = partitions;
            this.meters = meters;
            this.events = meters.counter("podledger.ledger.events");
        }

        @Override
        public void init(ProcessorContext<String, Outgoing> task) {
            int partition = task.taskId().partition();
            context = task;
            ledger = new Ledger(
                    new TaskStore(task.getStateStore(STORE)),
                    Murmur2.shard(partition, partitions),
                    keeping,
                    (topic, key, value) -> {
                        if (value instanceof Rejection rejection) {
                            note(rejection);
                        }
                        task.forward(
                                new Record<>(key, new Outgoing(partition, value), task.currentSystemTimeMs()),
                                topic.name());
                    });
        }

        @Override
        public void process(Record<byte[], byte[]> record) {
            long offset = requireNonNull(context).recordMetadata().orElseThrow().offset();
            requireNonNull(ledger).apply(record.key(), record.value(), offset);
            events.increment();
        }

        private void note(Rejection rejection) {
            meters.counter(
                            "podledger.ledger.rejected",
                            "cluster",
                            requireNonNullElse(rejection.cluster(), ""),
                            "kind",
                            requireNonNullElse(rejection.kind(), ""))
                    .increment();
            LOG.warn("Rejected: {}", new String(Json.write(rejection), UTF_8));
        }
    }
}
