package io.podledger.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Product;
import io.podledger.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Asks the instances all through a run, and afterwards holds every answer to what was committed. */
final class Witness implements AutoCloseable {
    private record Answer(String namespace, long offset, JsonNode held, boolean stale, Instant asOf) {}

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(Rig.SERVES.size());
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final Queue<String> wrong = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();

    /** The instance that is being killed or paused, and so may give no answer at all. */
    volatile String struck = "";

    static final String ALL = "all";

    Witness(Rig rig, long seed) {
        for (String serve : Rig.SERVES) {
            var random = new Random(seed + serve.hashCode());
            var unused = threads.scheduleWithFixedDelay(
                    () -> {
                        try {
                            ask(serve, rig.url(serve), random);
                        } catch (InterruptedException e) {
                            Thread.currentThread().interrupt();
                        } catch (RuntimeException e) {
                            wrong.add(e.toString());
                        }
                    },
                    0,
                    100,
                    TimeUnit.MILLISECONDS);
        }
    }

    private boolean isStruck(String serve) {
        return struck.equals(serve) || struck.equals(ALL);
    }

    private void ask(String serve, String url, Random random) throws InterruptedException {
        boolean all = random.nextInt(4) == 0;
        String path =
                "/v1/namespaces" + (all ? "" : "/" + Churn.NAMESPACES.get(random.nextInt(Churn.NAMESPACES.size())))
                        + "?stale=" + random.nextBoolean();
        boolean excused = isStruck(serve);
        HttpResponse<byte[]> response;
        try {
            response = http.send(
                    HttpRequest.newBuilder(URI.create(url + path))
                            .timeout(Product.PATIENCE)
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            if (!excused && !isStruck(serve) && !threads.isShutdown()) {
                wrong.add(serve + path + ": " + e);
            }
            return;
        }
        JsonNode body = Json.read(response.body(), JsonNode.class);
        JsonNode freshness = body.path("freshness");
        counts.merge(
                response.statusCode() != 200
                        ? String.valueOf(response.statusCode())
                        : freshness.has("standbyLag")
                                ? "standby"
                                : freshness.get("stale").asBoolean() ? "stale" : "current",
                1,
                Integer::sum);
        if (response.statusCode() == 200 && (!all || body.get("items").size() == Churn.NAMESPACES.size())) {
            for (JsonNode item : all ? body.get("items") : List.of(body)) {
                answers.add(new Answer(
                        item.get("namespace").asText(),
                        item.at("/position/offset").asLong(),
                        item.get("held"),
                        freshness.get("stale").asBoolean(),
                        Instant.parse(freshness.get("asOf").asText())));
            }
        } else if (response.statusCode() != 503) {
            wrong.add(serve + path + ": " + body);
        }
    }

    /** Returns how many answers there were of each sort. */
    Map<String, Integer> check(List<JsonNode> committed) {
        var byOffset = new HashMap<String, NavigableMap<Long, JsonNode>>();
        committed.forEach(
                record -> byOffset.computeIfAbsent(record.get("namespace").asText(), name -> new TreeMap<>())
                        .put(record.at("/position/offset").asLong(), record));
        for (Answer answer : answers) {
            JsonNode record = byOffset.get(answer.namespace).get(answer.offset);
            var next = byOffset.get(answer.namespace).higherEntry(answer.offset);
            if (record == null || !record.get("held").equals(answer.held)) {
                wrong.add("never committed: " + answer);
            } else if (!answer.stale
                    && next != null
                    && Instant.parse(next.getValue().get("changedAt").asText()).isBefore(answer.asOf)) {
                wrong.add("older than it claims: " + answer);
            }
        }
        assertThat(wrong).isEmpty();
        assertThat(counts).containsKeys("current", "503");
        return counts;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
