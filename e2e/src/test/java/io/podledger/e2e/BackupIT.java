package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.audit.archive.Archive;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Archives out of a real broker, and back into it. */
class BackupIT {
    private static final List<String> QUESTIONS = List.of(
            "/v1/namespaces",
            "/v1/namespaces/ns0/applications",
            "/v1/completions",
            "/v1/namespaces?at=2026-03-01T00:00:30Z",
            "/v1/namespaces/ns1/changes?since=2026-03-01",
            "/v1/report?since=2026-03-01&groupBy=team,application&step=hour");

    private final Path chain = Shell.directory("backup").resolve("chain");

    @Test
    void shouldRestoreThreeIncrementsAndNameWhatIsWrongWithAChain() throws Exception {
        String flags = " " + TestKafka.flags("backup.");
        List<JsonNode> answers;
        List<String> ids;
        String digest = "";
        try (var producer = new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
                var serve = serve("backup.", " --partitions 2")) {
            var ingest = new PlayedIngest(PlayedIngest.to(producer), "backup.", 2);
            var random = new Random(3);
            for (int increment = 0; increment < 3; increment++) {
                for (int i = 0; i < 2500; i++) {
                    int n = random.nextInt(40);
                    ingest.put(pod("p" + n + "-" + i / 200, "ns" + n % 3, i % 5 == 0 ? "Succeeded" : "Running"));
                    ingest.pass(Duration.ofSeconds(i % 10 == 0 ? 5 : 0));
                }
                ingest.pass(Duration.ofHours(30));
                ingest.pass(Duration.ofHours(3));
                producer.flush();
                JsonNode added = Product.run("export -o json --archive-dir " + chain + flags)
                        .json();
                assertThat(added.get("archivesAdded").asInt()).isOne();
                digest = added.get("sha256").asText();
            }
            assertThat(Product.run("export -o csv --archive-dir " + chain + flags)
                            .output())
                    .contains(",0,0," + digest);
            ingest.awaitCaughtUp(serve);
            answers = answers(serve);
            ids = completionIds();
            assertThat(Product.run("import --archive-dir " + chain + flags).err())
                    .contains("are in use");

            String late = "replay -o json -n ns1 --pods --since " + ingest.now().minusSeconds(3600);
            JsonNode fromKafka = Product.run(late + flags).json();
            assertThat(Product.run(late + " --expect-digest " + digest + " --archive-dir " + chain)
                            .json())
                    .isEqualTo(fromKafka);
            assertThat(fromKafka.at("/input/partitions/0/from").asLong()).isGreaterThan(1000);
            assertThat(Product.run(late + " --whole-log" + flags).json().get("total"))
                    .isEqualTo(fromKafka.get("total"));
            assertThat(Product.run(late + " --expect-digest 00 --archive-dir " + chain))
                    .extracting("exit", "out")
                    .containsExactly(1, "");
            Path cut = damaged(1, (file, copy) -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 20_000)));
            assertThat(Product.run(late + " --expect-digest " + digest + " --archive-dir " + cut)
                            .err())
                    .contains("events-000001.jsonl.gz is cut short");
        }
        deleteTopics("backup.");

        expectRefusal(2, (file, copy) -> Files.delete(file), "events-000002.jsonl.gz is missing");
        expectRefusal(
                3,
                (file, copy) -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 20_000)),
                "events-000003.jsonl.gz is cut short");
        expectRefusal(
                2,
                (file, copy) ->
                        Files.copy(copy.resolve("events-000001.jsonl.gz"), file, StandardCopyOption.REPLACE_EXISTING),
                "events-000002.jsonl.gz does not belong");
        // As an import that was interrupted leaves it.
        try (var producer =
                new KafkaProducer<>(TestKafka.client(), new ByteArraySerializer(), new ByteArraySerializer())) {
            Archive.open(chain.resolve("events-000001.jsonl.gz"), fraction -> {})
                    .read(
                            entry -> {
                                var unused = producer.send(new ProducerRecord<>(
                                        "backup.events", entry.partition(), entry.key(), entry.value()));
                            },
                            partition -> true);
        }
        assertThat(Product.run("import -o json --archive-dir " + chain + flags)
                        .json()
                        .get("alreadyThere")
                        .asLong())
                .isPositive();

        try (var serve = serve("backup.", "")) {
            eventually(() -> assertThat(answers(serve)).isEqualTo(answers));
            assertThat(completionIds()).isEqualTo(ids).doesNotHaveDuplicates().isNotEmpty();
        }
        assertThat(Product.run("export -o json --archive-dir " + chain + flags)
                        .json()
                        .get("sha256")
                        .asText())
                .isEqualTo(digest);
    }

    @Test
    void shouldRestoreAnArchiveOfTheFirstReleaseAndGoOnAfterABlindInterval() {
        Path archive = Path.of("src/test/resources/frozen/0.1.0/archive.jsonl.gz");
        String window = "cluster=demo&since=2000-01-01&until="
                + ZonedDateTime.parse(
                                Product.run("replay -o json --cluster demo --since 2000-01-01 --archive " + archive)
                                        .json()
                                        .get("until")
                                        .asText())
                        .toInstant();
        JsonNode replayed = Product.run("replay -o json --group-by application --" + window.replace("&", " --")
                        + " --archive " + archive)
                .json();

        try (var up = Product.start("up --demo --import " + archive + " --data-dir " + Shell.directory("data"))) {
            assertThat(up.get("/v1/report?groupBy=application&" + window)
                            .get("items")
                            .findValues("resourceSeconds"))
                    .isEqualTo(replayed.get("items").findValues("resourceSeconds"));
            assertThat(up.get("/v1/namespaces?cluster=demo")
                            .at("/freshness/stale")
                            .asBoolean())
                    .isFalse();
            assertThat(up.get("/v1/report?cluster=demo&since=1h").at("/coverage/0/blindIntervals"))
                    .isNotEmpty();
        }
    }

    private interface Damage {
        void to(Path file, Path directory) throws IOException;
    }

    private void expectRefusal(int number, Damage damage, String message) throws IOException {
        assertThat(Product.run("import --archive-dir " + damaged(number, damage) + " " + TestKafka.flags("backup."))
                        .err())
                .contains(message);
    }

    private Path damaged(int number, Damage damage) throws IOException {
        Path copy = Shell.directory("damaged");
        for (File file : chain.toFile().listFiles()) {
            Files.copy(file.toPath(), copy.resolve(file.getName()));
        }
        damage.to(copy.resolve("events-00000" + number + ".jsonl.gz"), copy);
        return copy;
    }

    private static Product serve(String prefix, String more) {
        return Product.start("serve " + TestKafka.flags(prefix) + " --data-dir " + Shell.directory("data") + more);
    }

    private static List<JsonNode> answers(Product serve) {
        return QUESTIONS.stream()
                .<JsonNode>map(question -> ((ObjectNode) serve.get(question)).without("freshness"))
                .toList();
    }

    private static List<String> completionIds() {
        return TestKafka.values(TestKafka.brokers(), "backup.completions", "").stream()
                .map(run -> run.get("id").asText())
                .sorted()
                .toList();
    }

    private static void deleteTopics(String prefix) throws Exception {
        try (Admin admin = Admin.create(TestKafka.client())) {
            admin.deleteTopics(admin.listTopics().names().get().stream()
                            .filter(name -> name.startsWith(prefix))
                            .toList())
                    .all()
                    .get();
            eventually(() -> assertThat(admin.listTopics().names().get()).noneMatch(name -> name.startsWith(prefix)));
        }
    }

    private static KubeObject pod(String name, String namespace, String phase) {
        String json = """
                {"metadata":{"name":"%1$s","uid":"%1$s","labels":{"team":"%2$s"}},"status":{"phase":"%3$s"},
                 "spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":1}}}]}}""".formatted(name, namespace, phase);
        return Kinds.get(GroupKind.POD).read(Json.read(json.getBytes(UTF_8), JsonNode.class), namespace);
    }
}
