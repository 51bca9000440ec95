package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.e2e.support.UsesControlPlane;
import io.podledger.model.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The changelog's steps, from a release's own jar and under a live consumer. It runs only when named; docs/testing.md has the command. */
@UsesControlPlane
class Upgrade {
    private static final String KAFKA = TestKafka.flags("upgrade.");

    private final ControlPlane plane = ControlPlane.get();
    private final Tenant ns = plane.namespace("upgrade");
    private final List<Product> running = new ArrayList<>();
    private final List<String> heard = new ArrayList<>();
    private KafkaConsumer<String, byte[]> scheduler;
    private int runs;

    @AfterEach
    void stop() {
        running.forEach(Product::close);
        Optional.ofNullable(scheduler).ifPresent(KafkaConsumer::close);
    }

    @Test
    void shouldAnswerAndAnnounceEachRunOnceAtEveryStep() {
        Instant began = Instant.now();
        ns.pod("steady", 1, "");
        List<String> commands = List.of(
                "serve " + KAFKA + " --data-dir " + Shell.directory("a"),
                "serve " + KAFKA + " --data-dir " + Shell.directory("b"),
                "ingest --namespaces upgrade --kubeconfig " + plane.kubeconfig() + " " + KAFKA);
        commands.forEach(command -> running.add(Product.launch(Product.java(Stream.concat(
                        Stream.of("-jar", System.getProperty("release")),
                        Stream.of((command + " --listen 127.0.0.1:0").split(" ", -1)))))
                .awaitReady()));
        var settings = new HashMap<>(TestKafka.client());
        settings.putAll(
                Map.of("isolation.level", "read_committed", "group.id", "scheduler", "auto.offset.reset", "earliest"));
        scheduler = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
        scheduler.subscribe(List.of("upgrade.completions"));
        completeARun();
        String window = "/v1/report?groupBy=application&since=" + began + "&until="
                + Instant.now().truncatedTo(ChronoUnit.MILLIS);
        completeARun();
        eventually(() -> assertThat(running.get(0)
                        .request(window)
                        .json()
                        .at("/coverage/0/until")
                        .asText())
                .isEqualTo(window.replaceFirst(".*=", "")));
        Map<String, JsonNode> past = figures(window);
        assertThat(past).containsOnlyKeys("steady", "run0");

        for (List<Integer> step : List.of(List.of(0, 1), List.of(2))) {
            String unseen = "run" + runs++;
            ns.pod(unseen, 2, "");
            awaitOnBoth(3000);
            step.forEach(i -> running.get(i).stop());
            ns.status("pod/" + unseen, "{phase: Succeeded}");
            step.forEach(i -> running.set(i, Product.start(commands.get(i))));
            awaitOnBoth(1000);
            completeARun();
            assertThat(figures(window)).isEqualTo(past);
        }

        assertThat(running.get(0)
                        .get("/v1/status")
                        .at("/clusters/0/rules")
                        .valueStream()
                        .map(JsonNode::asInt))
                .endsWith(StoreHeader.RULES);
        assertThat(running.get(0).get("/v1/completions").get("items")).hasSize(runs);
        assertThat(Product.run("verify " + KAFKA).output()).startsWith("Verified");
    }

    private Map<String, JsonNode> figures(String report) {
        return running.get(0)
                .request(report)
                .json()
                .get("items")
                .valueStream()
                .collect(toMap(row -> row.get("name").asText(), row -> row.get("resourceSeconds")));
    }

    private void completeARun() {
        String pod = "run" + runs++;
        ns.pod(pod, 2, "");
        awaitOnBoth(3000);
        ns.status("pod/" + pod, "{phase: Succeeded}");
        awaitOnBoth(1000);
        eventually(() -> {
            scheduler
                    .poll(Duration.ofMillis(200))
                    .forEach(record -> heard.add(Json.read(record.value(), JsonNode.class)
                            .get("name")
                            .asText()));
            assertThat(heard)
                    .containsExactlyElementsOf(IntStream.range(0, runs)
                            .mapToObj(run -> "run" + run)
                            .toList());
        });
    }

    private void awaitOnBoth(int millicpu) {
        for (Product serve : running.subList(0, 2)) {
            eventually(() -> {
                assertThat(serve.request("/v1/namespaces")
                                .json()
                                .at("/items/0/held/requests.millicpu")
                                .asInt())
                        .isEqualTo(millicpu);
                assertThat(serve.request("/v1/report?since=1h").status()).isEqualTo(200);
                assertThat(serve.request("/v1/status").json().path("ready").asBoolean())
                        .isTrue();
            });
        }
    }
}
