package io.podledger.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures the bytes that a pod-day takes. It runs only when named; docs/audit.md has the command. */
class Footprint {
    private static final int APPLICATIONS = 100;
    private static final int PODS_EACH = 10;
    private static final int TICKS_PER_HOUR = 720;
    private static final int HOURS = 24;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void measure(boolean quiet) throws Exception {
        String prefix = "footprint-" + quiet + ".";
        Path data = Shell.directory("data");
        Path archive = data.resolveSibling(data.getFileName() + ".jsonl.gz");
        try (var producer =
                new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer())) {
            var ingest = new PlayedIngest(PlayedIngest.to(producer), prefix, TopicSetup.DEFAULT_PARTITIONS);
            for (int tick = 0; tick <= HOURS * TICKS_PER_HOUR; tick++) {
                for (int slot = 0; slot < APPLICATIONS; slot++) {
                    int age = tick - slot * TICKS_PER_HOUR / APPLICATIONS;
                    step(ingest, slot, quiet && age >= TICKS_PER_HOUR ? -1 : age);
                }
                ingest.pass(Event.HEARTBEAT_INTERVAL.minusMillis(
                        ingest.now().toEpochMilli() % Event.HEARTBEAT_INTERVAL.toMillis()));
            }
            ingest.pass(Event.HEARTBEAT_INTERVAL);
            double podDays;
            try (var serve = Product.start("serve " + TestKafka.flags(prefix) + " --data-dir " + data)) {
                ingest.awaitCaughtUp(serve);
                podDays = serve.get("/v1/report?since=2026-03-01")
                                .at("/total/resourceSeconds/pods")
                                .asDouble()
                        / Duration.ofDays(1).toSeconds();
                serve.signal("TERM");
                serve.awaitExit();
            }
            Product.run("export --archive " + archive + " " + TestKafka.flags(prefix))
                    .output();
            assertThat(podDays).isBetween(950.0, 1000.0);
            try (Stream<Path> files = Files.walk(data)) {
                long store = files.filter(file -> file.toString().endsWith(".sst"))
                        .mapToLong(file -> file.toFile().length())
                        .sum();
                System.out.printf(
                        Locale.ROOT,
                        "%s: %d events, %.0f pod-days. Bytes per pod-day: log %.0f, archive %.0f, store %.0f%n",
                        quiet ? "Quiet" : "Replaced hourly",
                        ingest.events(),
                        podDays,
                        ingest.bytes() / podDays,
                        Files.size(archive) / podDays,
                        store / podDays);
            }
        }
    }

    /** Each hour the slot's pods are deleted, and those of a new application are created and then placed. */
    private static void step(PlayedIngest ingest, int slot, int age) {
        if (age < 0 || age % TICKS_PER_HOUR > 1) {
            return;
        }
        int run = age / TICKS_PER_HOUR;
        boolean placing = age % TICKS_PER_HOUR == 1;
        for (int index = 0; index < PODS_EACH; index++) {
            if (!placing && run > 0) {
                ingest.remove(pod(slot, run - 1, index, true));
            }
            ingest.put(pod(slot, run, index, placing));
            // Apart in time, as real changes are, so that each leaves its own balance.
            ingest.pass(Duration.ofMillis(7));
        }
    }

    private static KubeObject pod(int slot, int run, int index, boolean placed) {
        String application = "etl-" + slot + "-" + run;
        String json = """
                {"metadata":{"name":"%1$s-exec-%2$d","uid":"%3$s","creationTimestamp":"2026-03-01T00:00:00Z",
                  "labels":{"sparkoperator.k8s.io/app-name":"%1$s","sparkoperator.k8s.io/submission-id":"%4$s","spark-app-selector":"spark-%4$s",
                            "spark-app-name":"%1$s","spark-role":"executor","spark-version":"4.0.1","spark-exec-id":"%2$d"},
                  "ownerReferences":[{"apiVersion":"v1","kind":"Pod","name":"%1$s-driver","controller":true}]},
                 "spec":{"nodeName":"%5$s","containers":[{"name":"spark-kubernetes-executor",
                   "resources":{"requests":{"cpu":"2","memory":"9011Mi"},"limits":{"memory":"9011Mi"}}}]},
                 "status":{"phase":"%6$s","qosClass":"Burstable"}}""".formatted(
                        application,
                        index,
                        uuid(application + "/" + index),
                        uuid(application),
                        placed ? "node-" + (slot * 7 + index) % 50 : "",
                        placed ? "Running" : "Pending");
        return Kinds.get(GroupKind.POD).read(Json.read(json.getBytes(UTF_8), JsonNode.class), "team-" + slot % 20);
    }

    private static UUID uuid(String seed) {
        return UUID.nameUUIDFromBytes(seed.getBytes(UTF_8));
    }
}
