package io.podledger.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Product;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Reserves and releases through any instance, and holds them to it: no more is granted than there is, and no grant is lost. */
final class Reserver implements AutoCloseable {
    static final String KEY = "example.com/licence";
    static final int ROOM = 5;

    /** Half the life that is asked for: the ledger's clock, which it goes by, may trail. */
    private static final Duration SURELY_HELD = Duration.ofSeconds(30);

    private static final int NO_ANSWER = 0;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Rig rig;
    private final Random random;
    private final Future<?> loop;
    private final Map<Integer, Integer> counts = new TreeMap<>();

    /** When each was asked for. A name is used once, so a request that comes late can touch no other. */
    private final Map<String, Instant> granted = new HashMap<>();

    private int asked;

    Reserver(Rig rig, long seed) {
        this.rig = rig;
        random = new Random(seed);
        loop = thread.scheduleWithFixedDelay(this::step, 0, 200, TimeUnit.MILLISECONDS);
    }

    private void step() {
        String url = rig.url(Rig.SERVES.get(random.nextInt(Rig.SERVES.size()))) + "/v1/namespaces/" + Churn.BATCH
                + "/reservations";
        if (granted.isEmpty() || random.nextInt(3) > 0) {
            reserve(url, "r" + asked++);
        } else {
            release(url, List.copyOf(granted.keySet()).get(random.nextInt(granted.size())));
        }
    }

    private void reserve(String url, String name) {
        Instant began = Instant.now();
        int status = send(HttpRequest.newBuilder(URI.create(url + "?ttl=1m"))
                .POST(HttpRequest.BodyPublishers.ofString("{apiVersion: batch/v1, kind: Job, metadata: {name: " + name
                        + "}, spec: {template: {spec: {containers: [{name: c, resources: {limits: {" + KEY
                        + ": 1}}}]}}}}")));
        assertThat(status).as("reserving %s", name).isIn(201, 409, 503, NO_ANSWER);
        if (status == 201) {
            granted.put(name, began);
        }
        granted.values().removeIf(Reserver::mayHaveLapsed);
        assertThat(granted).as("held at once").hasSizeLessThanOrEqualTo(ROOM);
    }

    private void release(String url, String name) {
        Instant since = granted.remove(name);
        int status =
                send(HttpRequest.newBuilder(URI.create(url + "/Job/" + name)).DELETE());
        if (!mayHaveLapsed(since)) {
            assertThat(status).as("releasing %s, of %s", name, since).isIn(204, 503, NO_ANSWER);
        }
    }

    private static boolean mayHaveLapsed(Instant since) {
        return since.plus(SURELY_HELD).isBefore(Instant.now());
    }

    private int send(HttpRequest.Builder request) {
        int status = NO_ANSWER;
        try {
            status = http.send(request.timeout(Product.PATIENCE).build(), HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        } catch (IOException e) {
            // Instances are among the things that are killed.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        counts.merge(status, 1, Integer::sum);
        return status;
    }

    /** Returns how many answers there were of each status. */
    Map<Integer, Integer> stop() throws InterruptedException, ExecutionException {
        thread.shutdown();
        assertThat(thread.awaitTermination(2, TimeUnit.MINUTES)).isTrue();
        if (!loop.isCancelled()) {
            loop.get();
        }
        assertThat(counts).containsKey(201);
        return counts;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
