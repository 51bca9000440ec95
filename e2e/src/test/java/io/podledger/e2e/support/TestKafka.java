package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.cli.process.DataDir;
import io.podledger.model.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/** A real broker, shared by all tests: in a container where Docker runs, and embedded elsewhere. */
public final class TestKafka {
    /** With -Dkafka=HOST:PORT, one that is already running. */
    private static String brokers = System.getProperty("kafka");

    private TestKafka() {}

    public static synchronized String brokers() {
        if (brokers == null) {
            brokers = hasDocker()
                    ? inContainer()
                    : DataDir.open(Shell.directory("kafka"))
                            .startBroker(config -> {})
                            .address();
        }
        return brokers;
    }

    /** The flags that give one test its own topics. */
    public static String flags(String prefix) {
        return "--bootstrap-server " + brokers() + " --topic-prefix " + prefix;
    }

    public static Map<String, Object> client() {
        return Map.of("bootstrap.servers", brokers());
    }

    private static boolean hasDocker() {
        boolean configured = System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock"));
        return configured && DockerClientFactory.instance().isDockerAvailable();
    }

    private static String inContainer() {
        var container = new KafkaContainer("apache/kafka:4.1.0");
        container.start();
        return container.getBootstrapServers();
    }

    /** The committed records of a topic, up to its present end. Each is held to the AsyncAPI document. */
    public static List<ConsumerRecord<String, String>> read(String from, String topic) {
        List<ConsumerRecord<String, String>> records = read(from, topic, new StringDeserializer());
        records.forEach(record -> Contract.checkRecord(topic, record.value()));
        return records;
    }

    /** The latest value of a key, as it is. */
    public static byte[] last(String topic, String key) {
        return read(brokers(), topic, new ByteArrayDeserializer()).stream()
                .filter(record -> record.key().equals(key))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .value();
    }

    /** For a topic that is no part of the contract. */
    public static <T> List<ConsumerRecord<String, T>> read(String from, String topic, Deserializer<T> values) {
        var config = Map.<String, Object>of(
                "bootstrap.servers", from, "isolation.level", "read_committed", "fetch.max.wait.ms", 50);
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), values)) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            var records = new ArrayList<ConsumerRecord<String, T>>();
            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                        return partitions.stream()
                                .allMatch(partition -> consumer.position(partition) >= ends.get(partition));
                    });
            return records;
        }
    }

    /** The values under keys with that start; a tombstone is a null node. */
    public static List<JsonNode> values(String from, String topic, String keyStart) {
        return read(from, topic).stream()
                .filter(record -> record.key().startsWith(keyStart))
                .map(record -> Json.read(String.valueOf(record.value()).getBytes(UTF_8), JsonNode.class))
                .toList();
    }
}
