package io.podledger.e2e.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A node with podledger on it, and the watch beside it, for the time of a class. */
final class Installation implements BeforeAllCallback, AfterAllCallback {
    private final Runnable furtherNeeds;

    private Node node;
    private NodeKafka kafka;
    private PodWatch watch;
    private Release release;
    private Instant readyAt;

    Installation() {
        this(() -> {});
    }

    /** Those needs are checked before anything is started. */
    Installation(Runnable furtherNeeds) {
        this.furtherNeeds = furtherNeeds;
    }

    /** More patient than elsewhere, and less eager: the whole cluster shares the cores with each try. */
    static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(4))
                .untilAsserted(assertion);
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        Node.assumeRoot();
        Node.needPrograms();
        Stream.of("helm", "kcat", "curl").forEach(Needs::onPath);
        furtherNeeds.run();

        node = new Node();
        node.start();
        watch = new PodWatch(node);
        kafka = new NodeKafka(node);
        ProductImage.load(node);
        kafka.awaitReady();
        release = new Release(node);
        eventually(() -> {
            List<PodLife> pods = pods(Release.NAMESPACE);
            if (pods.stream().anyMatch(pod -> pod.exit().isPresent())) {
                throw new IllegalStateException("a pod of the chart has exited: see " + node.directory());
            }
            assertThat(pods.stream().filter(PodLife::isReady).map(PodLife::name))
                    .as("the ready pods; see %s", node.directory())
                    .hasSize(Release.PODS);
        });
        eventually(() -> {
            JsonNode cluster = get("/v1/status").at("/clusters/0");
            assertThat(cluster.path("synced").asBoolean()).as("%s", cluster).isTrue();
            assertThat(cluster.get("kinds").findValuesAsText("state")).doesNotContain("stale");
        });
        readyAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Also after a start that got only so far. */
    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        if (watch != null) {
            watch.close();
        }
        if (kafka != null) {
            kafka.close();
        }
        if (node != null) {
            node.close();
        }
    }

    Node node() {
        return node;
    }

    List<PodLife> pods(String namespace) {
        return watch.pods(namespace);
    }

    JsonNode get(String path) {
        return release.get(path);
    }

    Shell.Result script(Path directory, String script) {
        return release.script(directory, script);
    }

    Map<String, Long> figure(String namespace, String figure) {
        return Meter.amount(get("/v1/namespaces/" + namespace).get(figure));
    }

    /** The one completion, or row of a report, that has that name. */
    static JsonNode only(List<JsonNode> records, String name) {
        List<JsonNode> found = records.stream()
                .filter(record -> record.get("name").asText().equals(name))
                .toList();
        assertThat(found).as("%s among %s", name, records).hasSize(1);
        return found.get(0);
    }

    /** From the topic, where a second one would show. */
    List<JsonNode> completions() {
        return kafka.read("podledger.completions");
    }

    /** A row for each application since podledger was ready. It waits until the books have reached the present. */
    List<JsonNode> report() {
        String path = "/v1/report?groupBy=application&since=%s&until=%s"
                .formatted(readyAt, Instant.now().truncatedTo(ChronoUnit.MILLIS));
        var whole = new AtomicReference<JsonNode>();
        eventually(() -> {
            whole.set(get(path));
            assertThat(whole.get().get("partial").asBoolean()).as("%s", whole).isFalse();
        });
        return whole.get().get("items").valueStream().toList();
    }
}
