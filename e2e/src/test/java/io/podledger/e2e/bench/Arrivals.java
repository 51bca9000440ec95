package io.podledger.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.streams.Tail;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** When each namespace's count of pods was seen to change: in its quota's status, and on the committed topic. */
final class Arrivals implements AutoCloseable {
    static final class Counts {
        private record Seen(long pods, long nanos) {}

        private final Map<String, Seen> latest = new ConcurrentHashMap<>();

        private void see(String namespace, long pods) {
            var now = new Seen(pods, System.nanoTime());
            latest.merge(namespace, now, (before, unused) -> before.pods == pods ? before : now);
        }

        private long having(long pods) {
            return latest.values().stream().filter(seen -> seen.pods == pods).count();
        }

        List<Double> millisSince(Map<String, Long> written) {
            return written.entrySet().stream()
                    .map(write -> (double) (latest.get(write.getKey()).nanos - write.getValue()) / 1e6)
                    .toList();
        }
    }

    final Counts quotas = new Counts();
    final Counts records = new Counts();

    private final Process watch;
    private final List<CompletableFuture<Void>> readers;
    private final ExecutorService threads = Executors.newFixedThreadPool(2);
    private volatile boolean closed;

    Arrivals(ControlPlane plane, String prefix) throws IOException {
        watch = new ProcessBuilder(
                        plane.command("get", "--raw", "/api/v1/resourcequotas?watch=true&timeoutSeconds=3600"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        readers = List.of(
                CompletableFuture.runAsync(this::readQuotas, threads),
                CompletableFuture.runAsync(() -> readRecords(prefix), threads));
    }

    private void readQuotas() {
        watch.inputReader(UTF_8).lines().forEach(line -> {
            JsonNode quota = Json.read(line.getBytes(UTF_8), JsonNode.class).get("object");
            quotas.see(
                    quota.at("/metadata/namespace").asText(),
                    quota.at("/status/used/pods").asLong(-1));
        });
    }

    private void readRecords(String prefix) {
        try (Tail tail = Tail.Opener.find(TestKafka.client(), prefix).open(Topic.NAMESPACES)) {
            while (!closed) {
                for (Tail.Entry entry : tail.poll(Duration.ofMillis(200))) {
                    JsonNode record = Json.read(entry.value(), JsonNode.class);
                    records.see(
                            record.get("namespace").asText(),
                            record.at("/held/pods").asLong());
                }
            }
        }
    }

    void awaitAll(int namespaces, int pods) {
        Log.PATIENTLY
                .failFast(() -> assertThat(readers).noneMatch(CompletableFuture::isDone))
                .untilAsserted(() -> assertThat(List.of(quotas.having(pods), records.having(pods)))
                        .containsOnly((long) namespaces));
    }

    @Override
    public void close() {
        closed = true;
        watch.destroy();
        threads.shutdown();
    }
}
