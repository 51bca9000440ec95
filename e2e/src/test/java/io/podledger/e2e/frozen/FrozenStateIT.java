package io.podledger.e2e.frozen;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Topic;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The log's head has expired. So a release's changelog is the only copy of its past, or else its spans and completions are. */
@MostlyWaits
class FrozenStateIT {
    @ParameterizedTest
    @MethodSource("io.podledger.e2e.frozen.Release#all")
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldOpenWholeAndAnnounceNothingAgain(Release release) throws Exception {
        String prefix = "frozen" + release.toString().replace(".", "") + ".";
        String serve = "serve --data-dir " + Shell.directory("data") + " " + TestKafka.flags(prefix);
        TopicSetup.prepare(TestKafka.client(), prefix, Release.PARTITIONS, null);
        try (Admin admin = Admin.create(TestKafka.client());
                var producer =
                        new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer())) {
            admin.createTopics(List.of(new NewTopic(prefix + Release.LEDGER, Release.PARTITIONS, (short) 1)
                            .configs(Map.of("cleanup.policy", "compact"))))
                    .all()
                    .get();
            Consumer<ProducerRecord<String, byte[]>> send = PlayedIngest.to(producer);
            release.lines(Release.LEDGER)
                    .forEach(line -> send.accept(new ProducerRecord<>(
                            prefix + Release.LEDGER,
                            line.partition(),
                            line.key(),
                            line.value() == null ? null : Base64.getDecoder().decode(line.value()))));
            release.past()
                    .forEach(record -> send.accept(new ProducerRecord<>(
                            record.topic().named(prefix), record.partition(), record.key(), record.bytes())));
        }
        Map<String, JsonNode> answers =
                release.lines("answers").stream().collect(Collectors.toMap(Release.Line::key, Release.Line::json));
        JsonNode report = answers.get("REPORT cluster demo since 2d until 1h groupBy team step day");

        for (int start = 0; start < 2; start++) {
            try (var upgraded = Product.start(serve)) {
                eventually(() -> {
                    Recorded.EXACTLY.assertHolds(
                            "REPORT",
                            upgraded.request("/v1/report?cluster=demo&groupBy=team&step=day&since="
                                            + report.get("since").asText() + "&until="
                                            + report.get("until").asText())
                                    .json(),
                            report);
                    assertThat(upgraded.get("/v1/completions?cluster=demo")
                                    .get("items")
                                    .findValuesAsText("id"))
                            .isEqualTo(answers.get("COMPLETIONS cluster demo")
                                    .get("items")
                                    .findValuesAsText("id"));
                });
                upgraded.stop();
            }
        }

        assertThat(TestKafka.read(TestKafka.brokers(), prefix + "completions"))
                .hasSameSizeAs(release.past().stream()
                        .filter(record -> record.topic() == Topic.COMPLETIONS)
                        .toList());
    }
}
