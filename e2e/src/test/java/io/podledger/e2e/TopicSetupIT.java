package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.ServerlessPolicy;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSetupIT {
    private final Admin admin = Admin.create(TestKafka.client());

    @AfterEach
    void close() {
        admin.close();
    }

    @Test
    void shouldCreateTopicsWithTheirCleanupAndThenLeaveThemAlone() throws Exception {
        Kafka created = TopicSetup.prepare(TestKafka.client(), "fresh.", 3, null);
        assertThat(TopicSetup.prepare(TestKafka.client(), "fresh.", null, null)).isEqualTo(created);
        assertThat(created.partitions()).isEqualTo(3);
        assertThat(setting("fresh.events", "retention.ms")).isEqualTo("34560000000");
        assertThat(setting("fresh.namespaces", "cleanup.policy")).isEqualTo("compact");
        assertThatThrownBy(() -> TopicSetup.prepare(TestKafka.client(), "fresh.", 6, null))
                .hasMessageContaining("fresh.events has 3 partitions, not 6");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a.|events|compact", "b.|completions|compact,delete", "c.|namespaces|delete"})
    void shouldRefuseACleanupThatLosesRecords(String prefix, String topic, String policy) throws Exception {
        create(new NewTopic(prefix + topic, 1, (short) 1).configs(Map.of("cleanup.policy", policy)));
        assertThatThrownBy(() -> TopicSetup.prepare(TestKafka.client(), prefix, null, null))
                .hasMessageStartingWith("topic " + prefix + topic + " has cleanup.policy=" + policy);
    }

    @Test
    void shouldRefuseUnequalPartitionCounts() throws Exception {
        create(new NewTopic("odd.events", 2, (short) 1));
        create(new NewTopic("odd.completions", 3, (short) 1));
        assertThatThrownBy(() -> TopicSetup.prepare(TestKafka.client(), "odd.", null, null))
                .hasMessageStartingWith("topic odd.completions has 3 partitions and odd.events has 2");
    }

    private void create(NewTopic topic) throws Exception {
        admin.createTopics(List.of(topic)).all().get();
        await().until(() -> admin.listTopics().names().get().contains(topic.name()));
    }

    private String setting(String topic, String name) throws Exception {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return admin.describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(name)
                .value();
    }

    @Test
    void shouldReturnOnlyWhenEveryPartitionTakesItsFirstRecord() throws Exception {
        create(new NewTopic("ready.events", 24, (short) 1));
        var config = new HashMap<>(TestKafka.client());
        config.putAll(Map.of("retries", 0, "enable.idempotence", false, "linger.ms", 0));
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            TopicSetup.prepare(TestKafka.client(), "ready.", 24, null);

            assertThat(Stream.of(Topic.values())
                            .flatMap(topic -> IntStream.range(0, 24)
                                    .mapToObj(partition -> producer.send(
                                            new ProducerRecord<>(topic.named("ready."), partition, "k", "v"))))
                            .toList())
                    .allSatisfy(sent -> assertThat(sent).succeedsWithin(Product.PATIENCE));
        }
    }

    @Test
    void shouldDoWithoutAPreferenceThatKafkaRefusesAndNameWhatItCannotDoWithout() {
        try (var broker = Broker.start(
                        Shell.directory("broker"),
                        "create.topic.policy.class.name=" + ServerlessPolicy.class.getName());
                var up = Product.start(
                        "up --from ../examples/nightly-etl.yaml --bootstrap-server " + broker.brokers())) {
            assertThat(up.get("/v1/namespaces").get("items")).isNotEmpty();
            assertThat(Product.run("topics --check --bootstrap-server " + broker.brokers())
                            .exit())
                    .isZero();

            Shell.Result refused = Product.run(
                    "ingest --demo --listen 127.0.0.1:0 --topic-prefix short. --bootstrap-server " + broker.brokers());
            assertThat(refused.err())
                    .contains("topic short.events", "the most is 90 days", "topics --check")
                    .hasLineCount(1);
            assertThat(refused.exit()).isEqualTo(2);
        }
    }
}
