package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.podledger.e2e.support.Contract;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReservationRaceIT {
    private static final int CALLERS = 50;
    private static final List<String> NAMESPACES = List.of("a", "b", "c", "d", "e", "f");

    @Test
    void shouldGrantRoomForTenToExactlyTenAlsoWhenAnInstanceDies() throws Exception {
        Path quotas = Files.write(
                Shell.directory("race").resolve("quotas.yaml"),
                NAMESPACES.stream()
                        .map(name -> "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: " + name
                                + "}, spec: {hard: {cpu: 20}}}")
                        .toList());
        String kafka = " " + TestKafka.flags("race.");
        ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
        try (var ingest = Product.launch("ingest --from " + quotas + kafka);
                var stays = Product.launch("serve --data-dir " + Shell.directory("data") + kafka);
                var dies = Product.launch("serve --data-dir " + Shell.directory("data") + kafka)) {
            List.of(ingest, stays, dies).forEach(Product::awaitReady);
            eventually(() -> assertThat(List.of(stays, dies))
                    .allMatch(instance -> instance.metric("podledger_books_synced") == 2));
            List<String> urls = List.of(stays.url(), dies.url());
            String doomed = NAMESPACES.stream()
                    .filter(name -> dies.metric("podledger_quota_hard", "namespace=\"" + name + "\"") > 0)
                    .findFirst()
                    .orElseThrow();
            String calm = NAMESPACES.stream()
                    .filter(name -> !name.equals(doomed))
                    .findFirst()
                    .orElseThrow();

            expectTen(stays, calm, race(callers, urls, calm));

            List<CompletableFuture<Integer>> racing = race(callers, urls, doomed);
            CompletableFuture.anyOf(racing.toArray(CompletableFuture[]::new)).join();
            dies.kill();
            assertThat(racing).as("callers under way at the kill").anyMatch(caller -> !caller.isDone());
            expectTen(stays, doomed, racing);

            // It compares each stored decision, too, with a replay's.
            assertThat(Product.run("verify" + kafka).output()).startsWith("Verified");
            assertThat(TestKafka.values(TestKafka.brokers(), "race.events", "files/" + calm))
                    .filteredOn(event -> event.has("manifests"))
                    .hasSizeGreaterThanOrEqualTo(CALLERS);
        } finally {
            callers.shutdownNow();
        }
    }

    private static List<CompletableFuture<Integer>> race(ExecutorService callers, List<String> urls, String namespace) {
        return IntStream.range(0, CALLERS)
                .mapToObj(caller -> CompletableFuture.supplyAsync(
                        () -> {
                            var tries = new AtomicInteger(caller);
                            return await().pollInSameThread()
                                    .pollDelay(Duration.ofMillis(20L * caller))
                                    .pollInterval(Duration.ofMillis(300))
                                    .atMost(Duration.ofMinutes(2))
                                    .until(
                                            () -> reserve(
                                                    urls.get(tries.getAndIncrement() % 2), namespace, "job-" + caller),
                                            status -> status != 503);
                        },
                        callers))
                .toList();
    }

    /** No answer is no decision. */
    private static int reserve(String url, String namespace, String name) {
        String job = "{apiVersion: batch/v1, kind: Job, metadata: {name: " + name
                + "}, spec: {parallelism: 2, template: {spec: {containers: [{name: c, resources: {requests: {cpu: 1}}}]}}}}";
        Product.Reply reply;
        try {
            reply = Product.send(
                    HttpRequest.newBuilder(URI.create(url + "/v1/namespaces/" + namespace + "/reservations?ttl=10m"))
                            .POST(HttpRequest.BodyPublishers.ofString(job)));
        } catch (AssertionError unanswered) {
            return 503;
        }
        assertThat(reply.status()).as(reply.body()).isIn(201, 409, 503);
        if (reply.status() != 503) {
            Contract.check("#/$defs/Fit", reply.json());
        }
        return reply.status();
    }

    private static void expectTen(Product serve, String namespace, List<CompletableFuture<Integer>> answers) {
        List<String> granted = IntStream.range(0, CALLERS)
                .filter(caller -> answers.get(caller).join() == 201)
                .mapToObj(caller -> "job-" + caller)
                .toList();
        assertThat(granted).hasSize(10);
        assertThat(serve.get("/v1/namespaces/" + namespace + "/reservations").get("items"))
                .map(line -> line.get("name").asText())
                .containsExactlyInAnyOrderElementsOf(granted);
    }
}
