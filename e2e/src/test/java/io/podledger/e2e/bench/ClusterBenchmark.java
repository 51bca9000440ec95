package io.podledger.e2e.bench;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Measures ingest and serve beside a real API server. It runs only when named; docs/performance.md has the command. */
class ClusterBenchmark {
    private static final int PODS_EACH = 15;
    private static final int NAMESPACES = 1000;
    private static final int CHANGES_A_SECOND = 100;

    private static final String JOB = """
    {"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"job"},"spec":{"parallelism":4,"template":{"spec":{"restartPolicy":"Never",
     "containers":[{"name":"c","image":"i","resources":{"requests":{"cpu":"2","memory":"4Gi"}}}]}}}}""";

    private final Results results = new Results();

    @AfterEach
    void print() throws IOException {
        results.print();
    }

    @Test
    void besideTheQuotaController() throws Exception {
        try (var plane = ControlPlane.own(2000)) {
            var cluster = new BigCluster(plane, NAMESPACES, index -> index % NAMESPACES, NAMESPACES * PODS_EACH);
            cluster.addQuotas();
            try (Product serve = serve("latency.");
                    Product ingest = ingest("latency.", plane);
                    var witness = new Arrivals(plane, "latency.")) {
                cluster.awaitTotal(serve);
                for (int run = -3; run < Results.RUNS; run++) {
                    results.note(
                            run,
                            "listing 15,000 pods and adding up, ms",
                            Results.millis(
                                    () -> assertThat(cluster.listedMillicpu()).isEqualTo(cluster.millicpu())));
                    Stream.generate(() -> "/v1/namespaces?limit=10000")
                            .limit(run < 0 ? 60 : 0)
                            .forEach(serve::request);
                    results.note(
                            run,
                            "all 1,000 namespaces' totals, ms",
                            Results.millis(
                                    () -> assertThat(Log.millicpuOf(serve)).isEqualTo(cluster.millicpu())));
                }
                var ours = new Side("podledger", witness.records);
                int left = PODS_EACH;
                plane.stopControllers();
                // Each round ends a pod in every namespace. All that can be spared go to warming three JVMs.
                for (int run = 1 + 2 * Results.RUNS - PODS_EACH; run < 0; run++) {
                    round(run, List.of(ours), cluster, witness, --left);
                }
                // Without its limit it catches up sooner.
                plane.restartControllers(2000);
                witness.awaitAll(witness.quotas, NAMESPACES, left);
                plane.restartControllers(20);
                var limited = new Side("the controller with its default rate limit", witness.quotas);
                for (int run = 0; run < Results.RUNS; run++) {
                    round(run, List.of(ours, limited), cluster, witness, --left);
                }
                cluster.awaitTotal(serve);
                assertThat(ingest.log()).doesNotContain("broke off");

                // Two cores cannot carry both at full speed, so this baseline gets them to itself.
                ingest.stop();
                serve.stop();
                plane.restartControllers(2000);
                var unlimited = new Side("the controller with no rate limit", witness.quotas);
                for (int run = -1; run < Results.RUNS; run++) {
                    round(run, List.of(unlimited), cluster, witness, --left);
                }
            }
        }
    }

    @Test
    void reservations() throws Exception {
        try (var plane = ControlPlane.own(2000)) {
            var cluster = new BigCluster(plane, NAMESPACES, index -> index % NAMESPACES, NAMESPACES * PODS_EACH);
            cluster.addQuotas();
            try (Product serve = serve("reserving.");
                    Product ingest = ingest("reserving.", plane)) {
                cluster.awaitTotal(serve);
                var ours = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build();
                var theirs = plane.client().getHttpClient();
                for (int run = -4; run < Results.RUNS; run++) {
                    atFiftyASecond(
                            run,
                            "a reservation",
                            namespace -> ours.sendAsync(
                                            HttpRequest.newBuilder(URI.create(serve.url() + "/v1/namespaces/"
                                                            + namespace + "/reservations?ttl=10s"))
                                                    .POST(HttpRequest.BodyPublishers.ofString(JOB))
                                                    .build(),
                                            HttpResponse.BodyHandlers.discarding())
                                    .thenApply(HttpResponse::statusCode));
                    atFiftyASecond(
                            run,
                            "a dry run of its create",
                            namespace -> theirs.sendAsync(
                                            theirs.newHttpRequestBuilder()
                                                    .uri(plane.client().getMasterUrl() + "apis/batch/v1/namespaces/"
                                                            + namespace + "/jobs?dryRun=All")
                                                    .post("application/json", JOB)
                                                    .build(),
                                            String.class)
                                    .thenApply(response -> response.code()));
                }
                assertThat(ingest.log()).doesNotContain("broke off");
            }
        }
    }

    /** No call waits for the one before it. */
    private void atFiftyASecond(int run, String what, Function<String, CompletableFuture<Integer>> call) {
        var calls = new ConcurrentLinkedQueue<CompletableFuture<Double>>();
        try (var flow = new Flow(NAMESPACES / 2, 50, index -> {
            long began = System.nanoTime();
            calls.add(call.apply(BigCluster.namespace(index)).thenApply(code -> {
                // A JVM that is still cold may not keep up, and then says so.
                assertThat(code).isIn(run < 0 ? List.of(201, 503) : List.of(201));
                return (double) (System.nanoTime() - began) / 1e6;
            }));
        })) {
            flow.await();
        }
        List<Double> millis = calls.stream().map(CompletableFuture::join).toList();
        results.note(run, what + ", p50 ms", Results.percentile(millis, 0.5));
        results.note(run, what + ", p99 ms", Results.percentile(millis, 0.99));
    }

    private record Side(String name, Arrivals.Counts counts) {}

    /** Ends one pod in every namespace, and times each from just before its write. */
    private void round(int run, List<Side> sides, BigCluster cluster, Arrivals witness, int left) {
        sides.forEach(side -> witness.awaitAll(side.counts, NAMESPACES, left + 1));
        var written = new ConcurrentHashMap<String, Long>();
        var writes = new ConcurrentLinkedQueue<CompletableFuture<?>>();
        try (var flow = new Flow(NAMESPACES, CHANGES_A_SECOND, index -> {
            written.put(BigCluster.namespace(index), System.nanoTime());
            writes.add(cluster.end(left * NAMESPACES + index));
        })) {
            flow.await();
        }
        writes.forEach(CompletableFuture::join);
        for (Side side : sides) {
            witness.awaitAll(side.counts, NAMESPACES, left);
            List<Double> millis = side.counts.millisSince(written);
            results.note(run, side.name + ", p50 ms", Results.percentile(millis, 0.5));
            results.note(run, side.name + ", p99 ms", Results.percentile(millis, 0.99));
        }
    }

    @Test
    void fullSync() throws Exception {
        try (var plane = ControlPlane.own(20)) {
            var cluster =
                    new BigCluster(plane, 10_000, index -> index < 12_000 ? 0 : 1 + index / PODS_EACH % 9999, 150_000);
            plane.stopControllers();
            for (int run = 0; run < Results.RUNS; run++) {
                results.note(
                        "a paged and parsed list of 150,000 pods, ms",
                        Results.millis(() -> assertThat(cluster.pagedMillicpu()).isEqualTo(cluster.millicpu())));
                String prefix = "sync" + run + ".";
                try (Product serve = serve(prefix)) {
                    eventually(() -> assertThat(serve.metric("podledger_streams_running"))
                            .isOne());
                    long began = System.nanoTime();
                    try (Product ingest = ingest(prefix, plane)) {
                        Log.PATIENTLY
                                .pollInterval(Duration.ofMillis(500))
                                .until(() -> serve.metric("podledger_ledger_events_total") > 1000);
                        results.note(
                                "start of ingest to its first events, ms", (double) (System.nanoTime() - began) / 1e6);
                        Log.PATIENTLY
                                .pollInterval(Duration.ofMillis(500))
                                .until(() ->
                                        serve.request("/v1/namespaces?limit=1").status() == 200);
                        results.note(
                                "start of ingest to the first answer, ms", (double) (System.nanoTime() - began) / 1e6);
                        cluster.awaitTotal(serve);
                        atRest(Map.of("ingest", ingest, "serve", serve));
                    }
                }
            }
        }
    }

    private void atRest(Map<String, Product> processes) throws InterruptedException {
        processes.forEach((name, process) -> {
            results.note(name + " after the sync, resident MiB", Results.mebibytes(process.residentBytes()));
            results.note(name + " after the sync, live heap MiB", Results.mebibytes(process.liveHeapBytes()));
        });
        // These are lengths of time to measure over: first the compiler works off its queue.
        TimeUnit.SECONDS.sleep(10);
        Map<String, Duration> before = processes.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().cpu()));
        TimeUnit.SECONDS.sleep(10);
        processes.forEach((name, process) -> results.note(
                name + " idle, percent of a core",
                (double) process.cpu().minus(before.get(name)).toMillis() / 100));
    }

    private static Product serve(String prefix) {
        return Log.serve(prefix, Shell.directory("data"), "").awaitReady();
    }

    private static Product ingest(String prefix, ControlPlane plane) {
        return Product.launch(Product.installed(
                "-Xmx256m " + System.getProperty("ingest", ""),
                "ingest --listen :0 --kubeconfig " + plane.kubeconfig() + " " + TestKafka.flags(prefix)));
    }
}
