package io.podledger.writeback;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Checkpoint;
import io.podledger.model.output.Estimate;
import io.podledger.model.output.Recommendation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritebackTest {
    private static final Instant NOW = Instant.parse("2026-03-01T00:00:00Z");
    private static final Amount ONE_CORE = Amount.of(Amount.CPU, 1000).plus(Amount.of(Amount.MEMORY, 1 << 30));
    private static final Recommendation.ForVpa ADVICE = new Recommendation.ForVpa(
            "v",
            "u",
            1L,
            null,
            false,
            Map.of("main", new Estimate(ONE_CORE, ONE_CORE, ONE_CORE, ONE_CORE)),
            Map.of(
                    "main",
                    new Checkpoint(
                            "v3",
                            NOW,
                            NOW,
                            1,
                            new Checkpoint.SavedHistogram(NOW, 0.1, Map.of("0", 10_000L)),
                            new Checkpoint.SavedHistogram(null, 0, Map.of()))));
    private static final String VPA = """
            {"metadata":{"namespace":"ns","name":"v","uid":"u","generation":1,"resourceVersion":"7"},"spec":{"recommenders":[{"name":"podledger"}]}}""";

    @Test
    void shouldWriteNothingOnceAllMeansTheSame() {
        List<Write> first = plan(json(VPA));
        assertThat(first).map(Write::toString).containsExactly("patch status ns/v", "create checkpoint ns/v-main");
        String status = first.get(0).body().at("/1/value").toString();
        assertThat(status).contains("\"cpu\":\"1000m\",\"memory\":\"1073741824\"");

        JsonNode respelled =
                json(VPA).set("status", json(status.replace("1000m", "1").replace("1073741824", "1Gi")));
        assertThat(WritePlan.of(
                        Map.of("u", List.of(ADVICE)),
                        List.of(respelled),
                        List.of(first.get(1).body()),
                        NOW.plusSeconds(999)))
                .isEmpty();
        assertThat(plan(
                        json(VPA).set("status", json(status.replaceFirst("1000m", "999m"))),
                        first.get(1).body()))
                .map(Write::toString)
                .containsExactly("patch status ns/v");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            podledger      | default
            "uid":"u"      | "uid":"recreated"
            "generation":1 | "generation":2
            """)
    void shouldLeaveAloneAVpaThatTheAdviceIsNotFor(String from, String to) {
        assertThat(plan(json(VPA.replace(from, to)), checkpoint("v", "old", false)))
                .isEmpty();
    }

    @Test
    void shouldDeleteOnlyCheckpointsThatAreOursAndOfNoUse() {
        assertThat(plan(
                        json(VPA),
                        checkpoint("v", "main", false),
                        checkpoint("v", "old", false),
                        checkpoint("gone", "x", true),
                        checkpoint("theirs", "x", false)))
                .map(Write::toString)
                .containsExactly(
                        "patch status ns/v",
                        "patch checkpoint ns/v-main",
                        "delete checkpoint ns/v-old",
                        "delete checkpoint ns/gone-x");
    }

    @Test
    void shouldReplaceACheckpointHoweverDeeplyItIsNested() {
        String deep =
                ",\"status\":{\"cpuHistogram\":{\"bucketWeights\":" + "{\"a\":".repeat(9000) + 1 + "}".repeat(9003);
        JsonNode stored = VpaApi.parse(checkpoint("v", "main", true)
                .toString()
                .replaceFirst("}$", deep)
                .getBytes(UTF_8));
        assertThat(plan(json(VPA), stored)).map(Write::toString).contains("patch checkpoint ns/v-main");
    }

    @Test
    void shouldNotOverwriteACheckpointWhoseNameCollides() {
        JsonNode theirs = json(checkpoint("other", "x", false).toString().replace("other-x", "v-main"));
        assertThat(plan(json(VPA), theirs)).map(Write::toString).containsExactly("patch status ns/v");
    }

    @Test
    void shouldGoOnPastConflictsAndDeletionsAndBackOffAtA429() throws Exception {
        var answers = new ArrayDeque<>(List.of(409, 404, 429, 200, 429, 429, 429, 429));
        var server =
                com.sun.net.httpserver.HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(answers.remove(), -1);
            exchange.close();
        });
        server.start();
        var cluster = io.fabric8.kubernetes.client.Config.empty();
        cluster.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
        cluster.setRequestRetryBackoffLimit(0);
        cluster.setHttp2Disable(true);
        var results = new ArrayList<String>();
        var settings = new Writeback.Settings(Map.of(), "", 1, "c", null, Duration.ZERO, 1000, false);
        try (var writeback = new Writeback(
                settings,
                new JdkHttpClientFactory()
                        .newBuilder(cluster)
                        .tag(cluster.getRequestConfig())
                        .build(),
                cluster.getMasterUrl(),
                () -> NOW,
                (write, result) -> results.add(result))) {
            assertThatThrownBy(() -> writeback.apply(
                            Collections.nCopies(9, plan(json(VPA)).get(0))))
                    .hasMessageContaining("fewer requests");
        } finally {
            server.stop(0);
        }
        assertThat(results).containsExactly("conflict", "gone", "done", "throttled");
    }

    private static List<Write> plan(JsonNode vpa, JsonNode... checkpoints) {
        return WritePlan.of(Map.of("u", List.of(ADVICE)), List.of(vpa), List.of(checkpoints), NOW);
    }

    private static JsonNode checkpoint(String vpa, String container, boolean ours) {
        return json("""
                {"metadata":{"namespace":"ns","name":"%1$s-%2$s","labels":{"app.kubernetes.io/managed-by":"%3$s"}},"spec":{"vpaObjectName":"%1$s","containerName":"%2$s"}}""".formatted(vpa, container, ours ? "podledger" : "other"));
    }

    private static ObjectNode json(String text) {
        return Json.read(text.getBytes(UTF_8), ObjectNode.class);
    }
}
