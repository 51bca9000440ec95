package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.kafka.Kafka;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

/**
 * A Kafka 4.4 that was killed loads its groups twice. If that is slow it serves them half loaded, and a member that
 * joins just then is never answered. It runs only when named; docs/testing.md has the command.
 */
class UnansweredJoin {
    @Test
    void shouldJoinAgainWhenARestartedBrokerDropsTheJoin() throws Exception {
        Path data = Shell.directory("broker");
        try (var broker = Broker.start(data)) {
            String kafka = " --bootstrap-server " + broker.brokers();
            try (var ingest = Product.start("ingest --from ../examples/nightly-etl.yaml" + kafka)) {
                // In the half that is loaded first, the group has a member that the join must wait for.
                try (var gone = serve(kafka)) {
                    awaitCurrent(gone);
                }
                commitAnotherGroupsOffsets(broker.brokers());
                try (var serve = serve(kafka)) {
                    awaitCurrent(serve);
                    broker.kill();

                    // A load notices that it is out of date only between two reads.
                    try (var again = Broker.start(data, "offsets.load.buffer.size=220000000")) {
                        awaitCurrent(serve);
                        assertThat(List.of(again, ingest)).allMatch(Product::isAlive);
                    }
                }
            }
        }
    }

    private static Product serve(String kafka) {
        return Product.start("serve --data-dir " + Shell.directory("data") + kafka);
    }

    private static void commitAnotherGroupsOffsets(String brokers) throws Exception {
        Map<TopicPartition, OffsetAndMetadata> offsets = IntStream.range(0, 100)
                .boxed()
                .collect(Collectors.toMap(partition -> new TopicPartition("other", partition), OffsetAndMetadata::new));
        try (Admin admin = Admin.create(Kafka.at(brokers))) {
            // One segment, so that nothing is compacted.
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, "__consumer_offsets"),
                            List.of(new AlterConfigOp(
                                    new ConfigEntry("segment.bytes", "1000000000"), AlterConfigOp.OpType.SET))))
                    .all()
                    .get();
            admin.createTopics(List.of(new NewTopic("other", offsets.size(), (short) 1)))
                    .all()
                    .get();
            for (int i = 0; i < 30_000; i++) {
                admin.alterConsumerGroupOffsets("other", offsets).all().get();
            }
        }
    }

    private static void awaitCurrent(Product serve) {
        Instant asked = Instant.now();
        await().atMost(Duration.ofMinutes(3))
                .untilAsserted(() -> assertThat(Instant.parse(serve.get("/v1/namespaces")
                                .at("/freshness/asOf")
                                .asText()))
                        .isAfter(asked));
    }
}
