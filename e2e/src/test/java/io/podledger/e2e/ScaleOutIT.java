package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Several instances, and what they may show of a transaction. */
class ScaleOutIT {
    private static final int NAMESPACES = 12;

    @Test
    void shouldGiveTheRightValueOr503WhileInstancesComeAndGo() throws Exception {
        Path pods = Files.write(
                Shell.directory("pods").resolve("pods.json"),
                IntStream.range(0, NAMESPACES)
                        .mapToObj(i -> pod("ns-" + i, i + 1))
                        .toList());
        String flags = " " + TestKafka.flags("fleet.");
        try (var one = Product.launch("ingest --cluster one --from " + pods + flags);
                var two = Product.launch("ingest --cluster two --from " + pods + flags);
                var stays = Product.start("serve --data-dir " + Shell.directory("data") + flags)) {
            List.of(one, two).forEach(Product::awaitReady);
            eventually(() -> assertThat(stays.get("/v1/status").get("clusters").findValuesAsText("synced"))
                    .hasSize(10)
                    .containsOnly("true"));
            // Books that have only just opened have no past to report on.
            eventually(() ->
                    assertThat(stays.get("/v1/report?since=1h").get("items")).hasSize(2 * NAMESPACES));
            var stop = new AtomicBoolean();
            CompletableFuture<Integer> asking = CompletableFuture.supplyAsync(() -> keepAsking(stays, stop));
            String alone = answers(stays);

            String joining = "serve --data-dir " + Shell.directory("data") + flags;
            try (var leaves = join(joining, stays)) {
                assertThat(List.of(stays, leaves))
                        .allSatisfy(instance ->
                                eventually(() -> assertThat(answers(instance)).isEqualTo(alone)));
                assertThat(IntStream.range(0, NAMESPACES)
                                .map(i -> Product.send(HttpRequest.newBuilder(URI.create(stays.url() + path(i)))
                                                .header("Podledger-Forwarded", "1"))
                                        .status()))
                        .as("a call from another instance is not passed on")
                        .contains(200, 503);
                leaves.stop();
            }
            eventually(() -> assertThat(answers(stays)).isEqualTo(alone));

            try (var dies = join(joining, stays)) {
                eventually(
                        () -> assertThat(stays.request("/metrics").body()).contains("podledger_standby_lag_records"));
                dies.kill();
                long killed = System.nanoTime();
                JsonNode freshness =
                        stays.get("/v1/namespaces?cluster=one&stale=true").get("freshness");
                assertThat(freshness.get("stale").asBoolean()).isTrue();
                assertThat(freshness.has("standbyLag")).isTrue();
                eventually(() -> assertThat(answers(stays)).isEqualTo(alone));
                System.out.printf(
                        "All namespaces answered again %d ms after the kill%n",
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - killed));
            }
            stop.set(true);
            assertThat(asking.get()).as("answers on the way").isGreaterThan(100);
        }
    }

    private static Product join(String arguments, Product other) {
        Product joined = Product.start(arguments);
        eventually(() -> assertThat(List.of(joined, other))
                .allMatch(instance -> instance.metric("podledger_books_synced") == 4));
        eventually(() -> assertThat(other.request("/metrics").body().lines())
                .filteredOn(line -> line.startsWith("podledger_standby_lag"))
                .hasSize(2));
        return joined;
    }

    private static int keepAsking(Product instance, AtomicBoolean stop) {
        var answered = new AtomicInteger();
        var asked = new AtomicInteger();
        await().dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(30))
                .atMost(Duration.ofMinutes(5))
                .until(() -> {
                    int i = asked.incrementAndGet() % (NAMESPACES + 1);
                    Product.Reply reply = instance.request((i < NAMESPACES ? path(i) : "/v1/namespaces?cluster=two")
                            + "&stale=" + (asked.get() % 2 == 0));
                    assertThat(reply.status()).as(reply.body()).isIn(200, 503);
                    if (reply.status() == 200) {
                        answered.incrementAndGet();
                        assertThat(reply.json().findValues("held").stream()
                                        .mapToInt(held -> held.path(Amount.CPU).asInt())
                                        .sum())
                                .isEqualTo(1000 * (i < NAMESPACES ? i + 1 : NAMESPACES * (NAMESPACES + 1) / 2));
                    }
                    return stop.get();
                });
        return answered.get();
    }

    /** Of every sort of question, the part that does not move with time. */
    private static String answers(Product instance) {
        var all = new StringJoiner("\n");
        IntStream.range(0, NAMESPACES)
                .forEach(i -> all.add(instance.get(path(i)).get("held").toString()));
        for (String list : List.of(
                "namespaces?limit=7&",
                "namespaces?namespace=ns-3&",
                "namespaces/ns-4/pods?",
                "completions?",
                "recommendations?")) {
            all.add(instance.get("/v1/" + list + "cluster=one").get("items").toString());
        }
        String known =
                instance.get("/v1/namespaces?cluster=one").at("/freshness/asOf").asText();
        all.add(instance.get("/v1/namespaces?cluster=one&at=" + known)
                .findValues("held")
                .toString());
        all.add(instance.get("/v1/report?since=1h&groupBy=application&zone=Asia/Tokyo")
                .findValuesAsText("namespace")
                .toString());
        return all.add(instance.post("/v1/namespaces/ns-5/fit?cluster=one", pod("ns-5", 1))
                        .get("verdict")
                        .asText())
                .toString();
    }

    @Test
    void shouldNeverShowWhatAnOpenOrAbortedTransactionWrote() throws Exception {
        String serve = "serve --data-dir " + Shell.directory("data") + " " + TestKafka.flags("aborted.");
        var config = new HashMap<>(TestKafka.client());
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, "aborted-test");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            var ingest = new PlayedIngest(PlayedIngest.to(producer), "aborted.", 1);
            resize(ingest, 4);
            producer.commitTransaction();
            try (var first = Product.start(serve)) {
                first.awaitCores("/v1/namespaces/ns", "held", 4);
                producer.beginTransaction();
                resize(ingest, 6);
                producer.flush();
                producer.abortTransaction();
                producer.beginTransaction();
                ingest.pass(Event.HEARTBEAT_INTERVAL);
                producer.commitTransaction();
                ingest.awaitCaughtUp(first);
                assertThat(cores(first)).isEqualTo(4);
                first.stop();
            }
            assertThat(Product.run("replay --verify " + TestKafka.flags("aborted."))
                            .output())
                    .as("each topic ends in a transaction marker")
                    .startsWith("Verified");
            // This one applies events, and does not get round to committing them.
            Path slow = Files.writeString(
                    Shell.directory("config").resolve("slow.properties"),
                    "commit.interval.ms=600000\nproducer.transaction.timeout.ms=700000\n");
            try (var second = Product.start(serve + " --kafka-config " + slow)) {
                second.awaitCores("/v1/namespaces/ns", "held", 4);
                producer.beginTransaction();
                resize(ingest, 5);
                resize(ingest, 6);
                producer.commitTransaction();
                eventually(() -> assertThat(second.metric("podledger_ledger_events_total"))
                        .isEqualTo(4));
                assertThat(cores(second)).isEqualTo(4);
                // A fatal error aborts its transaction, and ends the process.
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("aborted.events", "c/ns", "{\"schema\":2}".getBytes(UTF_8)))
                        .get();
                producer.commitTransaction();
                assertThat(second.awaitExit()).isEqualTo(2);
                assertThat(second.log()).contains("has schema 2");
            }
            assertThat(TestKafka.values(TestKafka.brokers(), "aborted.namespaces", "c/ns"))
                    .singleElement()
                    .matches(record -> record.at("/held/requests.millicpu").asInt() == 4000);
        }
    }

    private static void resize(PlayedIngest ingest, int cores) {
        ingest.put(Kinds.get(GroupKind.POD).read(Json.read(pod("ns", cores).getBytes(UTF_8), JsonNode.class), ""));
        ingest.pass(Event.HEARTBEAT_INTERVAL);
    }

    private static int cores(Product instance) {
        return instance.get("/v1/namespaces/ns").at("/held/requests.millicpu").asInt() / 1000;
    }

    private static String path(int namespace) {
        return "/v1/namespaces/ns-" + namespace + "?cluster=one";
    }

    private static String pod(String namespace, int cores) {
        return """
                {"apiVersion":"v1","kind":"Pod","metadata":{"name":"p","namespace":"%s"},"spec":{"containers":[{"name":"c","resources":{"requests":{"cpu":%d}}}]}}""".formatted(namespace, cores);
    }
}
