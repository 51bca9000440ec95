package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Guide;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.history.table.Database;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Five days of one namespace on a real broker: each day a pod of two cores runs for an hour, beside one of one core that stays. */
@MostlyWaits
class HistoryIT {
    private static final String REPORT = "/v1/report?since=2026-03-01&until=2026-03-06&groupBy=team";
    private static final String CORE_HOURS = "130";

    private final KafkaProducer<String, byte[]> producer =
            new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
    private final Path data = Shell.directory("data");
    private String prefix;
    private PlayedIngest ingest;
    private long secondDay;

    @BeforeEach
    void play(TestInfo test) {
        prefix = test.getTestMethod().orElseThrow().getName().substring(6, 26) + ".";
        ingest = new PlayedIngest(PlayedIngest.to(producer), prefix, 1);
        ingest.put(pod("steady", 1, "web"));
        ingest.pass(Duration.ZERO);
        for (int day = 0; day < 5; day++) {
            ingest.put(pod("nightly" + day, 2, "ml"));
            ingest.pass(Duration.ofHours(1));
            secondDay = day == 1 ? ingest.events() : secondDay;
            ingest.remove(pod("nightly" + day, 2, "ml"));
            IntStream.range(0, 23).forEach(hour -> ingest.pass(Duration.ofHours(1)));
        }
        IntStream.range(0, 3).forEach(hour -> ingest.pass(Duration.ofHours(1)));
    }

    @AfterEach
    void close() {
        producer.close();
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldMakeTheFileAgainWhenItIsLostOrDamaged() throws IOException {
        withServe(this::assertWhole);
        Path file;
        try (Stream<Path> files = Files.walk(data)) {
            file = files.filter(path -> path.endsWith("history.duckdb"))
                    .findFirst()
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(file);

        // Its headers stay sound, so that it opens.
        Arrays.fill(bytes, 3 * 4096, bytes.length, (byte) 7);
        Files.write(file, bytes);
        withServe(serve -> {
            assertWhole(serve);
            assertThat(serve.log()).contains("made again");
        });
        Files.delete(file);
        withServe(this::assertWhole);
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldKeepTheOlderPastOfALogThatWasCopiedToLowerOffsets() throws Exception {
        withServe(serve -> {});
        List<ConsumerRecord<String, String>> log = TestKafka.read(TestKafka.brokers(), prefix + "events");
        try (Admin admin = Admin.create(TestKafka.client())) {
            admin.deleteTopics(List.of(prefix + "events")).all().get();
            eventually(() -> admin.createTopics(List.of(new NewTopic(prefix + "events", 1, (short) 1)))
                    .all()
                    .get());
        }
        log.stream()
                .skip(secondDay)
                .forEach(record -> PlayedIngest.to(producer)
                        .accept(new ProducerRecord<>(
                                record.topic(), record.key(), record.value().getBytes(UTF_8))));
        ingest.pass(Duration.ofSeconds(5));
        ingest.remove(pod("steady", 1, "web"));
        ingest.pass(Duration.ofSeconds(5));
        producer.flush();

        assertThat(Product.run("rebuild -o json " + TestKafka.flags(prefix))
                        .json()
                        .get("recomputedSince")
                        .asText())
                .startsWith("2026-03-03");

        withServe(serve -> {
            assertThat(serve.get(REPORT).at("/total/coreHours").asText()).isEqualTo(CORE_HOURS);
            assertThat(serve.get("/v1/completions?name=steady").get("items"))
                    .as("it ended after the copy")
                    .hasSize(1);
        });
        assertThat(Product.run("verify " + TestKafka.flags(prefix)).output()).startsWith("Verified");
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldKeepThePastThatIsOlderThanTheLog() throws Exception {
        withServe(serve -> {});
        expireBefore(secondDay);
        assertThat(Product.run("rebuild -o json --until 2026-03-02T00:30:00Z " + TestKafka.flags(prefix))
                        .json()
                        .get("spansCorrected")
                        .asInt())
                .isZero();

        Shell.Result rebuilt = Product.run("rebuild -o json " + TestKafka.flags(prefix));

        assertThat(rebuilt.json().get("recomputedSince").asText()).startsWith("2026-03-03");
        assertThat(rebuilt.err()).contains("stays as it was");
        withServe(serve -> {
            assertWhole(serve);
            ingest.remove(pod("steady", 1, "web"));
            ingest.pass(Duration.ofHours(1));
            ingest.awaitCaughtUp(serve);
            assertThat(serve.get("/v1/completions?name=steady")
                            .at("/items/0/resourceSeconds/pods")
                            .asLong())
                    .isEqualTo(123 * 3600 + 10);
            assertThat(serve.get("/v1/report?since=2026-03-01&team=web")
                            .at("/total/resourceSeconds/pods")
                            .asLong())
                    .isEqualTo(123 * 3600 + 10);
        });
        assertThat(Product.run("verify " + TestKafka.flags(prefix)).output()).startsWith("Verified");

        expireBefore(ingest.events() - 2);
        assertThat(Product.run("export --archive " + data.resolve("archive") + " " + TestKafka.flags(prefix))
                        .err())
                .contains("no whole snapshot of cluster c");
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldLeaveAForgottenClusterAloneOnceTheLogHasLostIt() throws Exception {
        String retired = "/clusters/0/retired";
        withServe(serve -> {
            ingest.forget();
            eventually(() ->
                    assertThat(serve.get("/v1/status").at(retired).asBoolean()).isTrue());
        });
        expireBefore(ingest.events());

        Product.run("rebuild " + TestKafka.flags(prefix)).output();

        try (var serve = Product.start("serve " + TestKafka.flags(prefix) + " --data-dir " + data)) {
            eventually(() ->
                    assertThat(serve.get("/v1/status").at(retired).asBoolean()).isTrue());
            assertThat(serve.get(REPORT).at("/total/coreHours").asText()).isEqualTo(CORE_HOURS);
        }
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldFindAndMendAWrongSpanWithinAWindow() throws Exception {
        withServe(serve -> {});
        Map<String, String> spans = TestKafka.read(TestKafka.brokers(), prefix + "spans").stream()
                .filter(record -> record.key().matches("c/ns/pod/nightly[13]/.*"))
                .collect(Collectors.toMap(ConsumerRecord::key, ConsumerRecord::value, (earlier, later) -> later));
        for (var span : spans.entrySet()) {
            producer.send(new ProducerRecord<>(
                            prefix + "spans",
                            span.getKey(),
                            span.getValue().replace("\"ml\"", "\"wrong\"").getBytes(UTF_8)))
                    .get();
        }
        Function<String, List<String>> differences = window -> Json.read(
                        Product.run("verify -o json " + window + TestKafka.flags(prefix))
                                .out()
                                .getBytes(UTF_8),
                        JsonNode.class)
                .get("differences")
                .findValuesAsText("key");

        assertThat(differences.apply("")).containsExactlyInAnyOrderElementsOf(spans.keySet());
        assertThat(differences.apply("--since 2026-03-04 "))
                .singleElement()
                .asString()
                .contains("nightly3");
        assertThat(Product.run("rebuild -o json --since 2026-03-02 --until 2026-03-03 " + TestKafka.flags(prefix))
                        .json()
                        .get("spansCorrected")
                        .asInt())
                .isOne();
        leaveARebuildsTransactionOpen();
        Product.run("rebuild --since 2026-03-02 --until 2026-03-03 --zone Europe/Berlin " + TestKafka.flags(prefix))
                .output();
        assertThat(differences.apply("")).singleElement().asString().contains("nightly3");
        Product.run("rebuild --since 2026-03-03T12:00:00Z " + TestKafka.flags(prefix))
                .output();

        withServe(this::assertWhole);
        assertThat(differences.apply("")).isEmpty();
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldHaveTheExpiredDaysAgainAfterARebuildWithMore() {
        try (var serve = Product.start("serve --history-days 2 " + TestKafka.flags(prefix) + " --data-dir " + data)) {
            ingest.awaitCaughtUp(serve);
            assertThat(serve.get(REPORT).get("partial").asBoolean()).isTrue();
            serve.stop();
        }

        Product.run("rebuild --history-days 30 " + TestKafka.flags(prefix)).output();

        withServe(this::assertWhole);
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void shouldWriteParquetThatTheManualsQueryAddsUp() throws Exception {
        Path served = Shell.directory("served");
        Path replayed = Shell.directory("replayed");
        String export = "export -o json --until 2026-03-06 --parquet ";
        withServe(serve -> {
            assertChunked(serve.url() + REPORT + "&format=csv");
            assertThat(Shell.run(
                                    "",
                                    Product.installed(
                                            "-verbose:class",
                                            "report --since 2026-03-01 --group-by application --top 1 --server "
                                                    + serve.url()))
                            .output())
                    .contains("steady", "java.lang.String")
                    .doesNotContain("nightly", "org.duckdb");
            String command = export + served.resolve("past") + " --server " + serve.url();
            assertThat(Product.run(command).json().get("filesWritten").asInt()).isEqualTo(10);
            assertThat(Product.run(command).json().get("filesWritten").asInt()).isZero();
        });
        Product.run(export + replayed.resolve("past") + " " + TestKafka.flags(prefix))
                .output();
        String archive = " --archive " + data.resolve("archive");
        Product.run("export" + archive + " " + TestKafka.flags(prefix)).output();
        assertThat(Product.run(export + replayed.resolve("past") + archive)
                        .json()
                        .get("filesUnchanged")
                        .asInt())
                .isEqualTo(10);
        String extract = " --archive " + data.resolve("extract");
        Product.run("export --namespaces ns --since 2026-03-02 --until 2026-03-03" + extract + " "
                        + TestKafka.flags(prefix))
                .output();
        assertThat(Product.run(export + replayed.resolve("past") + extract).err())
                .contains("is an extract");

        for (Path folder : List.of(served, replayed)) {
            try (Database database = Database.temporary();
                    Session session = database.session()) {
                session.execute("SET file_search_path = '" + folder + "'");
                assertThat(session.list(
                                Sql.of(new Guide("query-the-past")
                                        .queries("read_parquet")
                                        .get(0)),
                                row -> row.getString(1) + " " + row.getDouble(2)))
                        .containsExactlyInAnyOrder("ml 10.0", "web 120.0");
            }
        }
    }

    /** Also for a client that closes, as Python's does: only chunks tell it that an answer broke off. */
    private static void assertChunked(String url) {
        assertThatNoException().isThrownBy(() -> {
            URLConnection connection = URI.create(url).toURL().openConnection();
            connection.setRequestProperty("Connection", "close");
            assertThat(connection.getHeaderField("Transfer-Encoding")).isEqualTo("chunked");
            assertThat(connection.getInputStream()).asString(UTF_8).contains("web");
        });
    }

    private void assertWhole(Product serve) {
        // It may not be ready, but never answers from a part.
        JsonNode report = await().atMost(Product.PATIENCE)
                .until(() -> serve.request(REPORT), reply -> reply.status() != 503)
                .json();
        assertThat(report.at("/total/coreHours").asText()).isEqualTo(CORE_HOURS);
        assertThat(report.get("items").findValuesAsText("team")).containsExactly("ml", "web");
        assertThat(report.get("partial").asBoolean()).isFalse();
        assertThat(serve.get("/v1/completions").get("items")).hasSize(5);
        assertThat(serve.get("/v1/status").at("/history/ready").asBoolean()).isTrue();
    }

    private void leaveARebuildsTransactionOpen() throws Exception {
        var config = new HashMap<>(TestKafka.client());
        config.putAll(Map.of("transactional.id", prefix + "aggregate-rebuild", "transaction.timeout.ms", 900_000));
        var killed = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
        killed.initTransactions();
        killed.beginTransaction();
        killed.send(new ProducerRecord<>(prefix + "spans", "c/ns/pod/half/1", null))
                .get();
        killed.close(Duration.ZERO);
    }

    private void expireBefore(long offset) throws Exception {
        try (Admin admin = Admin.create(TestKafka.client())) {
            admin.deleteRecords(Map.of(new TopicPartition(prefix + "events", 0), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        }
    }

    private void withServe(Consumer<Product> check) {
        ingest.pass(Duration.ofSeconds(5));
        try (var serve = Product.start("serve " + TestKafka.flags(prefix) + " --data-dir " + data)) {
            ingest.awaitCaughtUp(serve);
            check.accept(serve);
            serve.stop();
        }
    }

    private static KubeObject pod(String name, int cores, String team) {
        String json = """
    {"metadata":{"name":"%1$s","uid":"%1$s","labels":{"team":"%3$s"}},"spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":%2$d}}}]}}""";
        return Kinds.get(GroupKind.POD)
                .read(Json.read(json.formatted(name, cores, team).getBytes(UTF_8), JsonNode.class), "ns");
    }
}
