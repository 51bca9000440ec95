package io.podledger.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.kafka.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What it costs to leave {@code up} running. With {@code -Dksm=BINARY}, kube-state-metrics and Prometheus follow the same cluster meanwhile. */
class SteadyBenchmark {
    private static final int NAMESPACES = 1000;
    private static final int PODS_A_SECOND = 20;
    private static final int LIFE_SECONDS = 20;

    /** Two scrapes, and one flush of the history. */
    private static final int SECONDS = 60;

    private final Results results = new Results();

    @AfterEach
    void print() throws IOException {
        results.print();
    }

    @Test
    void steadyState() throws Exception {
        var sides = new LinkedHashMap<String, List<Product>>();
        try (var plane = ControlPlane.own(20)) {
            var cluster =
                    new BigCluster(plane, NAMESPACES, index -> index % NAMESPACES, NAMESPACES * Workload.PODS_EACH);
            cluster.addQuotas();
            plane.restartControllers(20);
            Product up = Product.launch(Product.installed(
                    System.getProperty("serve", ""),
                    "up --metrics off --listen :0 --kubeconfig " + plane.kubeconfig() + " --data-dir "
                            + Shell.directory("data")));
            sides.put("podledger", List.of(up));
            if (System.getProperty("ksm") != null) {
                sides.put("kube-state-metrics with Prometheus", peer(plane));
            }
            cluster.awaitTotal(up.awaitReady());
            try (Flow churn = cluster.churn(PODS_A_SECOND, LIFE_SECONDS)) {
                for (int run = -2; run < Results.RUNS; run++) {
                    measure(run, "at 20 pods a second", sides, up);
                }
                try (Flow more = cluster.churn(PODS_A_SECOND, LIFE_SECONDS)) {
                    measure(0, "at 40 pods a second", sides, up);
                    more.stop();
                }
                churn.stop();
            }
            measure(0, "idle", sides, up);
            assertThat(up.log()).doesNotContain("broke off");
            sides.values().forEach(side -> assertThat(side).allMatch(Product::isAlive));
        } finally {
            sides.values().forEach(side -> side.forEach(Product::close));
        }
    }

    private void measure(int run, String when, Map<String, List<Product>> sides, Product up) throws Exception {
        double eventsBefore = up.metric("podledger_ledger_events_total");
        long bytesBefore = bytesOn(up.brokers());
        var before = new HashMap<String, Long>();
        sides.forEach((name, side) -> before.put(name, cpuMillis(side)));
        // A length of time to measure over.
        TimeUnit.SECONDS.sleep(SECONDS);
        sides.forEach((name, side) -> {
            results.note(
                    run,
                    name + " " + when + ", percent of a core",
                    (double) (cpuMillis(side) - before.get(name)) / SECONDS / 10);
            results.note(
                    run,
                    name + " " + when + ", resident MiB",
                    Results.mebibytes(
                            side.stream().mapToLong(Product::residentBytes).sum()));
        });
        double events = up.metric("podledger_ledger_events_total") - eventsBefore;
        results.note(run, when + ", events/s", events / SECONDS);
        results.note(
                run, when + ", bytes to Kafka for an event", (double) (bytesOn(up.brokers()) - bytesBefore) / events);
    }

    private static long cpuMillis(List<Product> side) {
        return side.stream().mapToLong(process -> process.cpu().toMillis()).sum();
    }

    /** In all topics, Kafka's own included. Nothing is compacted within so short a run. */
    private static long bytesOn(String brokers) throws Exception {
        try (var admin = Admin.create(Kafka.at(brokers))) {
            return admin.describeLogDirs(List.of(1)).allDescriptions().get().get(1).values().stream()
                    .flatMap(folder -> folder.replicaInfos().values().stream())
                    .mapToLong(replica -> replica.size())
                    .sum();
        }
    }

    private static List<Product> peer(ControlPlane plane) throws IOException {
        int port = Shell.freePorts(3);
        Path folder = Shell.directory("prometheus");
        Path config = Files.writeString(
                folder.resolve("prometheus.yml"),
                "scrape_configs: [{job_name: ksm, scrape_interval: 30s, scrape_timeout: 25s, static_configs: [{targets: ['127.0.0.1:"
                        + port + "']}]}]");
        return List.of(
                Product.launch(List.of(
                        System.getProperty("ksm"),
                        "--kubeconfig=" + plane.kubeconfig(),
                        "--host=127.0.0.1",
                        "--port=" + port,
                        "--telemetry-host=127.0.0.1",
                        "--telemetry-port=" + (port + 1))),
                Product.launch(List.of(
                        Needs.onPath("prometheus"),
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:" + (port + 2))));
    }
}
