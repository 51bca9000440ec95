package io.podledger.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.TestKafka;
import io.podledger.history.TopicLoader;
import io.podledger.history.table.HistoryTables;
import io.podledger.history.table.PartitionCoverage;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A transaction stays open on partition 0 of one topic, while partition 1 is sound. */
class HeldUpHistoryIT {

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final List<String> NAMESPACES = List.of(namespaceOn(0), namespaceOn(1));

    @ParameterizedTest
    @EnumSource(names = {"SPANS", "COMPLETIONS"})
    void shouldGoOnWithTheOtherPartitionsAndShowNoWatermarkAheadOfItsRuns(Topic stuck) throws Exception {
        String prefix = stuck.named("held-up-") + ".";
        TopicSetup.prepare(TestKafka.client(), prefix, 2, null);
        var config = new HashMap<>(TestKafka.client());
        config.put("transactional.id", prefix);
        try (var open = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
                var plain = new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
                var tables = HistoryTables.temporary(2);
                var loader = new TopicLoader(new Tail.Opener(TestKafka.client(), prefix, 2), tables);
                Session session = tables.database().session()) {
            open.initTransactions();
            open.beginTransaction();
            open.send(new ProducerRecord<>(stuck.named(prefix), 0, "c/ns/pod/half/1", null))
                    .get();
            runAPodInEachNamespace(prefix, plain);

            assertThat(loader.resume()).isTrue();
            assertThat(loader.catchUp(PATIENCE, () -> true))
                    .contains("a transaction stays open on " + stuck.named(prefix) + "-0");
            tables.flush();

            assertThat(tables.clusters().get("c"))
                    .map(PartitionCoverage::partition)
                    .containsExactly(1);
            assertThat(session.list(Sql.of("SELECT namespace FROM runs"), row -> row.getString(1)))
                    .contains(NAMESPACES.get(1));

            open.abortTransaction();
            assertThat(loader.catchUp(PATIENCE, () -> true)).isEmpty();
            tables.flush();

            assertThat(tables.clusters().get("c"))
                    .map(PartitionCoverage::partition)
                    .containsExactly(0, 1);
            assertThat(session.list(Sql.of("SELECT namespace FROM runs"), row -> row.getString(1)))
                    .containsExactlyInAnyOrderElementsOf(NAMESPACES);
        }
    }

    private static void runAPodInEachNamespace(String prefix, KafkaProducer<String, byte[]> producer) {
        List<Engine> engines = IntStream.range(0, 2)
                .mapToObj(partition -> new Engine(
                        new MemoryStore(), Shard.of(partition, 2), LedgerConfig.DEFAULT, (topic, key, value) -> {
                            if (HistoryTopics.ALL.contains(topic)) {
                                PlayedIngest.to(producer)
                                        .accept(new ProducerRecord<>(
                                                topic.named(prefix),
                                                partition,
                                                key,
                                                value == null ? null : Json.write(value)));
                            }
                        }))
                .toList();
        var offsets = new AtomicLong();
        var ingest = new PlayedIngest(
                event -> engines.get(event.partition())
                        .apply(event.key().getBytes(UTF_8), event.value(), offsets.getAndIncrement()),
                prefix,
                2);
        for (String namespace : NAMESPACES) {
            ingest.play(
                    "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'p','namespace':'%s','uid':'%s'},'spec':{'containers':[{'name':'c'}]}}",
                    namespace, namespace);
            ingest.pass(Duration.ofSeconds(5));
            ingest.removeAsLastSeen(GroupKind.POD, namespace, "p");
            ingest.pass(Duration.ofSeconds(5));
        }
        engines.forEach(Engine::commit);
        producer.flush();
    }

    private static String namespaceOn(int partition) {
        return IntStream.range(0, 99)
                .mapToObj(i -> "ns" + i)
                .filter(name -> Partitioner.partitionOf("c/" + name, 2) == partition)
                .findFirst()
                .orElseThrow();
    }
}
