package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.StreamsNames;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.span.ControlRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The audit trail on a real broker. The test plays ingest, so that hours can pass at once. */
class AuditIT {

    private final KafkaProducer<String, byte[]> producer =
            new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer());
    private final Admin admin = Admin.create(TestKafka.client());
    private PlayedIngest ingest;
    private String prefix;

    @AfterEach
    void close() {
        producer.close();
        admin.close();
    }

    @Test
    void shouldAnswerAlikeFromTheStoresTheLogAndAnArchive() throws Exception {
        open("audit.");
        ingest.put(pod("a", "etl", 1, "Running"));
        ingest.pass(Duration.ofHours(10));
        try (var serve = serve(Shell.directory("data"))) {
            awaitCoreHours(serve, "10");
        }
        ingest.pass(Duration.ofHours(1));
        Path archive = Shell.directory("export").resolve("events.jsonl.gz");
        try (var serve = serve(Shell.directory("emptied"))) {
            awaitCoreHours(serve, "11");
            assertThat(serve.get("/v1/namespaces/etl/history?points=11").get("items"))
                    .hasSize(11)
                    .allMatch(point -> point.at("/held/pods").asInt() == 1);
            for (String path : List.of("", "/etl", "/etl/applications", "/etl/applications/Pod/a")) {
                assertThat(serve.get("/v1/namespaces" + path + "?at=2026-03-01T03:12:00Z")
                                .toString())
                        .contains("\"requests.millicpu\":1000");
            }
            assertThat(Product.run("usage --at 2026-02-01 --server " + serve.url())
                            .exit())
                    .isEqualTo(3);

            List<String> groups = groups();
            String question =
                    " --since 2026-03-01 --until 2026-03-01T05:00Z --step hour --zone Europe/Berlin --group-by application -o json ";
            String replayed = run("replay" + question).output();
            assertThat(Json.MAPPER
                            .<ObjectNode>readValue(replayed, ObjectNode.class)
                            .<JsonNode>without("input"))
                    .isEqualTo(Product.run("report" + question + "--server " + serve.url())
                            .json());

            run("export --archive " + archive).output();
            var elsewhere = new ArrayList<>(Product.command("replay" + question + "--archive " + archive));
            elsewhere.addAll(
                    1,
                    List.of(
                            "-Duser.language=tr",
                            "-Duser.country=TR",
                            "-Duser.timezone=Asia/Tokyo",
                            "-XX:ActiveProcessorCount=1"));
            assertThat(Shell.run("", elsewhere).output()).isEqualTo(replayed);
            assertThat(Product.run("replay --at 2026-03-01T03:12Z -n etl --pods --archive " + archive)
                            .output())
                    .containsPattern("a +uid-a +Pod +a +1");
            assertThat(groups()).contains(StreamsNames.group(prefix)).isSubsetOf(groups);
        }
    }

    @Test
    void shouldVerifyAfterAKillUnderLoadAndRebuildWhatIsWrong() throws Exception {
        open("verify.");
        Path data = Shell.directory("data");
        var random = new Random(4);
        for (int i = 0; i < 4000; i++) {
            int n = random.nextInt(400);
            ingest.put(pod(
                    "p" + n, "ns" + n % 7, 1 + random.nextInt(4), random.nextInt(9) == 0 ? "Succeeded" : "Running"));
            ingest.pass(Duration.ofMillis(7));
        }
        ingest.pass(Duration.ofSeconds(5));
        try (var killed = serve(data)) {
            await().pollInterval(Duration.ofMillis(20))
                    .atMost(Product.PATIENCE)
                    .until(() -> killed.metric("podledger_ledger_events_total") > 1200);
        }
        try (var serve = serve(data)) {
            ingest.awaitCaughtUp(serve);
            assertThat(run("replay --verify -o json").json().get("checked").asInt())
                    .isGreaterThan(500);
            assertThat(run("replay --verify").output()).startsWith("Verified");
            assertThat(run("rebuild").err()).contains("stop every");
            serve.signal("TERM");
            serve.awaitExit();
        }

        // As a wrong rule would have left them: a total that is off, in the topic and in the state, and a key too many.
        int partition = Partitioner.partitionOf("c/ns0", 2);
        List<JsonNode> totals = TestKafka.values(TestKafka.brokers(), "verify.namespaces", "c/ns0");
        JsonNode right = totals.get(totals.size() - 1);
        ObjectNode wrong = right.deepCopy();
        wrong.withObject("/held").put(Amount.CPU, 1);
        NamespaceEntry entry =
                Codec.decode(TestKafka.last(StreamsNames.ledgerChangelog(prefix), "n/c/ns0"), NamespaceEntry.class);
        Figures figures = entry.figures();
        var state = new NamespaceEntry(
                figures.plus(Figures.ofPods(
                        Amount.of(Amount.CPU, 1 - figures.held().get(Amount.CPU).longValue()), Amount.NONE)),
                entry.quotaUse(),
                entry.quotas(),
                entry.team(),
                entry.usedNames(),
                entry.objects(),
                entry.unreadable(),
                entry.stamp(),
                Amount.NONE,
                null,
                0,
                null);
        producer.send(new ProducerRecord<>("verify.namespaces", partition, "c/ns0", Json.write(wrong)))
                .get();
        producer.send(new ProducerRecord<>("verify.namespaces", partition, "c/ghost", Json.write(wrong)))
                .get();
        producer.send(new ProducerRecord<>(
                        StreamsNames.ledgerChangelog(prefix),
                        partition,
                        "n/c/ns0",
                        Codec.encode(state, NamespaceEntry.class)))
                .get();
        try (var serve = serve(data)) {
            serve.awaitCores("/v1/namespaces/ns0", "held", 0.001);
            Shell.Result found = run("replay --verify");
            assertThat(found.out()).contains("c/ns0", "held is", "c/ghost");
            assertThat(found.exit()).isOne();
            assertThat(run("verify").out())
                    .containsPattern(
                            "n/c/ns0 +in the state, figures committed requests.millicpu is 1, and the log gives");
            serve.signal("TERM");
            serve.awaitExit();
        }

        int completions =
                TestKafka.read(TestKafka.brokers(), "verify.completions").size();
        eventually(() -> assertThat(admin.describeConsumerGroups(List.of("verify.aggregate"))
                        .all()
                        .get()
                        .get("verify.aggregate")
                        .members())
                .isEmpty());
        assertThat(run("rebuild -o csv").output()).endsWith("\n1,1,1,0\n");
        try (var serve = serve(data)) {
            eventually(() ->
                    assertThat(serve.get("/v1/namespaces/ns0").get("held")).isEqualTo(right.get("held")));
            run("replay --verify").output();
            assertThat(TestKafka.read(TestKafka.brokers(), "verify.completions"))
                    .hasSize(completions);

            // The next day's snapshot; then all before it expires.
            Map<TopicPartition, RecordsToDelete> head = new HashMap<>();
            TestKafka.read(TestKafka.brokers(), "verify.events")
                    .forEach(record -> head.put(
                            new TopicPartition(record.topic(), record.partition()),
                            RecordsToDelete.beforeOffset(record.offset())));
            ingest.pass(Duration.ofHours(25));
            admin.deleteRecords(head).all().get();
            ingest.awaitCaughtUp(serve);
            assertThat(run("replay -n ns0 -o json --at " + ingest.now()).json().at("/items/0/held"))
                    .isEqualTo(right.get("held"));
            assertThat(run("replay --at 2026-03-01T12:00Z").exit()).isEqualTo(3);
            var spans = new HashMap<String, String>();
            TestKafka.read(TestKafka.brokers(), "verify.spans").stream()
                    .filter(record -> !ControlRecord.isKeyOfOne(record.key()))
                    .forEach(record -> spans.compute(record.key(), (id, old) -> record.value()));
            assertThat(run("replay --verify").output())
                    .contains("0 differences, " + (completions + spans.size()) + " not verifiable");
        }
    }

    @Test
    void shouldForgetAClusterOnlyOnceItsIngesterHasStopped() {
        prefix = "forget.";
        try (var demo = Product.launch("ingest --demo " + TestKafka.flags(prefix));
                var serve = serve(Shell.directory("data"))) {
            demo.awaitReady();
            eventually(() ->
                    assertThat(serve.get("/v1/report?since=30d").get("items")).isNotEmpty());
            assertThat(run("forget demo").err()).contains("still being published");
            demo.signal("TERM");
            demo.awaitExit();
            run("forget demo").output();
            eventually(() -> assertThat(
                            serve.get("/v1/status").at("/clusters/0/retired").asBoolean())
                    .isTrue());
            assertThat(serve.get("/v1/namespaces").get("items")).isEmpty();
            JsonNode first = serve.get("/v1/report?since=30d");
            assertThat(first.get("items")).isNotEmpty();
            assertThat(serve.get("/v1/report?since=30d").get("total")).isEqualTo(first.get("total"));
            JsonNode byTeam = serve.get("/v1/report?since=1d&groupBy=team,application");
            assertThat(byTeam.get("notes")).isEmpty();
            assertThat(byTeam.get("partial").asBoolean()).isFalse();
        }
    }

    /** All on the broker, but for those of the instances that other tests start meanwhile, under other prefixes. */
    private List<String> groups() throws Exception {
        return admin.listGroups().all().get().stream()
                .map(GroupListing::groupId)
                .filter(id -> id.startsWith(prefix) || !id.endsWith(StreamsNames.group(".")))
                .toList();
    }

    private void open(String topicPrefix) {
        prefix = topicPrefix;
        ingest = new PlayedIngest(PlayedIngest.to(producer), prefix, 2);
    }

    private Product serve(Path data) {
        return Product.start("serve " + TestKafka.flags(prefix) + " --data-dir " + data);
    }

    private Shell.Result run(String command) {
        return Product.run(command + " " + TestKafka.flags(prefix));
    }

    private static void awaitCoreHours(Product serve, String hours) {
        eventually(() -> assertThat(serve.get("/v1/report?since=2026-03-01").at("/total/coreHours"))
                .hasToString(hours));
    }

    private static KubeObject pod(String name, String namespace, int cores, String phase) {
        String json = """
                {"metadata":{"name":"%1$s","uid":"uid-%1$s"},"status":{"phase":"%3$s"},
                 "spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":%2$d}}}]}}""".formatted(name, cores, phase);
        return Kinds.get(GroupKind.POD).read(Json.read(json.getBytes(UTF_8), JsonNode.class), namespace);
    }
}
