package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.SmallDisk;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.facts.KubeObject;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** State, offsets and topics that are not as serve left them, on a real broker. Each test starts several JVMs, so they take turns. */
@MostlyWaits
class StateFaultsIT {
    private final Admin admin = Admin.create(TestKafka.client());
    private final KafkaProducer<String, byte[]> producer =
            new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
    private String prefix;
    private PlayedIngest ingest;

    @BeforeEach
    void open(TestInfo test) {
        prefix = test.getTestMethod().orElseThrow().getName().substring(6, 26) + ".";
        ingest = new PlayedIngest(PlayedIngest.to(producer), prefix, 1);
        ingest.put(pod("steady", 1));
        ingest.pass(Duration.ofSeconds(5));
    }

    @AfterEach
    void close() {
        producer.close();
        admin.close();
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldDiscardADirectoryThatIsOlderThanTheTombstones() throws Exception {
        createChangelog(Map.of(
                "cleanup.policy",
                "compact",
                "delete.retention.ms",
                "1000",
                "segment.ms",
                "1000",
                "min.cleanable.dirty.ratio",
                "0"));
        Path old = Shell.directory("old");
        ingest.put(pod("gone", 2));
        runUntilCaughtUp(old, serve -> serve.awaitCores("/v1/namespaces/ns", "held", 3));
        ingest.remove(pod("gone", 2));
        runUntilCaughtUp(
                Shell.directory("other"),
                serve -> await().pollInterval(Duration.ofSeconds(1))
                        .atMost(Duration.ofMinutes(2))
                        .until(() -> {
                            ingest.pass(Duration.ofSeconds(5));
                            return !changelogKeys().contains("o/c/Pod/ns/gone");
                        }));

        runUntilCaughtUp(old, serve -> {
            assertThat(serve.get("/v1/namespaces/ns/pods").get("items").findValuesAsText("uid"))
                    .containsExactly("steady");
            assertThat(serve.log()).contains("too old to bring up to date");
        });
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldApplyNothingTwiceWhenTheGroupsOffsetsAreGone() {
        Path data = Shell.directory("data");
        for (int cores = 2; cores < 5; cores++) {
            ingest.put(pod("steady", cores));
            ingest.pass(Duration.ofSeconds(5));
        }
        runUntilCaughtUp(data, serve -> {});
        int published =
                TestKafka.read(TestKafka.brokers(), prefix + "namespaces").size();
        await().ignoreExceptions()
                .atMost(Product.PATIENCE)
                .untilAsserted(() -> admin.deleteConsumerGroups(List.of(StreamsNames.group(prefix)))
                        .all()
                        .get());

        runUntilCaughtUp(
                data,
                serve -> assertThat(serve.metric("podledger_ledger_repeated_total"))
                        .isPositive());

        assertThat(TestKafka.read(TestKafka.brokers(), prefix + "namespaces")).hasSize(published);
        assertThat(Product.run("verify " + TestKafka.flags(prefix)).output()).startsWith("Verified");
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldTakeEventsAgainWhoseTransactionRanOutOfTime() throws Exception {
        // The session outlasts the stall, so that it is the transaction alone that is lost.
        Path config = Files.writeString(
                Shell.directory("config").resolve("kafka.properties"),
                "commit.interval.ms=6000\nmain.consumer.session.timeout.ms=20000\n");
        try (var serve = Product.start("serve --kafka-config " + config + " " + TestKafka.flags(prefix) + " --data-dir "
                + Shell.directory("data"))) {
            ingest.awaitCaughtUp(serve);
            ingest.put(pod("next", 2));
            ingest.pass(Duration.ofSeconds(5));
            eventually(() -> assertThat(transactions()).containsExactly(TransactionState.ONGOING));
            serve.signal("STOP");
            eventually(() -> assertThat(transactions()).containsExactly(TransactionState.COMPLETE_ABORT));
            serve.signal("CONT");

            eventually(() -> assertThat(serve.request("/v1/namespaces/ns")
                            .json()
                            .at("/held/requests.millicpu")
                            .asInt())
                    .as(serve.log())
                    .isEqualTo(3000));
            assertThat(serve.request("/livez").status()).isEqualTo(200);
        }
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldRefuseAChangelogOrALogThatLosesRecords() throws Exception {
        createChangelog(Map.of());
        assertThat(refusal()).contains(StreamsNames.ledgerChangelog(prefix) + " has cleanup.policy=delete");

        var events = new ConfigResource(ConfigResource.Type.TOPIC, prefix + "events");
        admin.incrementalAlterConfigs(Map.of(
                        events,
                        List.of(new AlterConfigOp(
                                new ConfigEntry("retention.bytes", "1000000"), AlterConfigOp.OpType.SET))))
                .all()
                .get();
        eventually(() -> assertThat(refusal()).contains("events has retention.bytes=1000000"));
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldPassOverAStrangersRecordOnEveryTopic() throws Exception {
        Path data = Shell.directory("data");
        runUntilCaughtUp(data, serve -> {});
        for (String topic : Stream.concat(
                        Stream.of(Topic.values()).map(each -> each.named("")),
                        Stream.of("aggregate-ledger-changelog", "aggregate-samples-changelog"))
                .toList()) {
            for (String value : List.of("\u0000\u0001 not JSON", "{\"hello\":1}")) {
                producer.send(new ProducerRecord<>(prefix + topic, "stranger", value.getBytes(UTF_8)))
                        .get();
            }
        }

        runUntilCaughtUp(data, serve -> {
            serve.awaitCores("/v1/namespaces/ns", "held", 1);
            assertThat(serve.log()).contains("Rejected: ", "Skipped a record of samples");
        });
        Shell.Result verified = Product.run("verify " + TestKafka.flags(prefix));
        assertThat(verified.out())
                .as(verified.err())
                .containsPattern("namespaces +0 +stranger")
                .containsPattern("completions +0 +stranger");
        assertThat(verified.exit()).isOne();
    }

    @ParameterizedTest
    @Execution(ExecutionMode.SAME_THREAD)
    @ValueSource(strings = {"serve", "up --from src/test/resources/freeze.yaml"})
    void shouldStopCleanlyBeforeItsDiskIsFull(String command) throws Exception {
        var disk = new SmallDisk();
        try (var twice = disk.launch(
                command + " --listen 127.0.0.1:0" + (command.equals("serve") ? " " + TestKafka.flags(prefix) : ""))) {
            twice.awaitReady();

            disk.fillUnder(twice);

            assertThat(twice.log()).doesNotContain("\tat ");
            String url = twice.log().replaceFirst("(?s).*\nHTTP +(\\S+).*", "$1");
            eventually(() -> assertThat(Product.send(HttpRequest.newBuilder(URI.create(url + "/v1/namespaces")))
                            .json()
                            .path("items"))
                    .isNotEmpty());
        }
    }

    private void runUntilCaughtUp(Path data, Consumer<Product> check) {
        ingest.pass(Duration.ofSeconds(5));
        try (var serve = Product.start("serve " + TestKafka.flags(prefix) + " --data-dir " + data)) {
            ingest.awaitCaughtUp(serve);
            check.accept(serve);
            serve.stop();
        }
    }

    private String refusal() {
        Shell.Result result = Product.run(
                "serve --listen 127.0.0.1:0 " + TestKafka.flags(prefix) + " --data-dir " + Shell.directory("data"));
        assertThat(result.exit()).isEqualTo(2);
        return result.err();
    }

    private void createChangelog(Map<String, String> config) throws Exception {
        admin.createTopics(List.of(new NewTopic(StreamsNames.ledgerChangelog(prefix), 1, (short) 1).configs(config)))
                .all()
                .get();
    }

    private Set<String> changelogKeys() {
        var keys = new HashSet<String>();
        try (Tail tail = new Tail.Opener(TestKafka.client(), prefix, 1).open(StreamsNames.ledgerChangelog(prefix))) {
            tail.readUntil(tail.ends(), partition -> true, entry -> keys.add(entry.keyText()));
        }
        return keys;
    }

    private List<TransactionState> transactions() throws Exception {
        return admin.listTransactions().all().get().stream()
                .filter(one -> one.transactionalId().startsWith(prefix))
                .map(TransactionListing::state)
                .toList();
    }

    private static KubeObject pod(String name, int cores) {
        String json =
                "{\"metadata\":{\"name\":\"%1$s\",\"uid\":\"%1$s\"},\"spec\":{\"containers\":[{\"name\":\"c\",\"resources\":{\"requests\":{\"cpu\":%2$d}}}]}}";
        return Kinds.get(GroupKind.POD)
                .read(Json.read(json.formatted(name, cores).getBytes(UTF_8), JsonNode.class), "ns");
    }
}
