package io.podledger.e2e.bench;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.event.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Measures the books on a log that is made for them. It runs only when named; docs/performance.md has the command. */
class LedgerBenchmark {
    private static final int PODS = 150_000;
    private static final int REPLACED = 8500;
    private static final int REPLACED_IN_A_BURST = 1500;
    private static final int FLOW = 5000;
    private static final String ANY_NAMESPACE = "\"/v1/namespaces/ns-\" .. math.random(0, 9999)";

    private final Results results = new Results();

    @AfterEach
    void print() throws IOException {
        results.print();
    }

    @Test
    void throughput() throws Exception {
        try (var log = listedAndChurned("throughput.", PODS, REPLACED)) {
            results.note("events", (double) log.events());
            for (int run = 0; run < Results.RUNS; run++) {
                results.note("limit, events/s", log.rateOf("limit"));
                results.note("replay, events/s", log.rateOf("replay"));
                results.note("textbook, events/s", log.textbookRate());
                try (Product serve = log.serve()) {
                    results.note("aggregate, events/s", log.rateOf(serve));
                    results.note("serve, resident MiB", Results.mebibytes(serve.residentBytes()));
                    results.note("serve, live heap MiB", Results.mebibytes(serve.liveHeapBytes()));
                    serve.stop();
                }
                results.note("the history alone, events/s", log.rateOfHistoryAlone());
            }
        }
    }

    @Test
    void warm() throws Exception {
        Needs.onPath("wrk");
        try (var log = listedAndChurned("small.", PODS / 10, REPLACED / 2);
                Product serve = log.serve()) {
            log.awaitTotal(serve);
            for (int run = 0; run < Results.RUNS; run++) {
                burst("15,000 pods", log, serve, false);
            }
        }
        try (var log = listedAndChurned("large.", PODS, REPLACED / 2);
                Product serve = log.serve()) {
            log.awaitTotal(serve);
            for (int run = 0; run < Results.RUNS; run++) {
                burst("150,000 pods", log, serve, false);
                burst("the 12,000-pod namespace", log, serve, true);
            }
            samples(log, serve);
            samplesAlone("a poll at once", log, serve, PODS);
            samplesAlone("evenly", log, serve, FLOW / Workload.PODS_EACH);
            queries(log, serve);
            serve.stop();
            restarts(log);
        }
    }

    @Test
    void reports() throws Exception {
        try (var log = new Log("reports.", PODS, workload -> workload.days(31))) {
            try (Product serve = log.serve()) {
                reports("", log, serve);
                serve.stop();
            }
            try (Product serve = log.restart("--prices ../examples/prices.yaml").awaitReady()) {
                reports("priced ", log, serve);
            }
        }
    }

    private void reports(String kind, Log log, Product serve) {
        log.awaitTotal(serve);
        Instant end = Instant.parse(
                        serve.get("/v1/status").at("/clusters/0/freshness/asOf").asText())
                .minusSeconds(60);
        for (int run = -8; run < Results.RUNS; run++) {
            for (int days : new int[] {1, 30}) {
                String path = "/v1/report?since=" + end.minus(Duration.ofDays(days)) + "&until=" + end;
                results.note(run, kind + days + "-day report, ms", Results.millis(() -> serve.request(path)));
                JsonNode report = serve.request(path).json();
                assertThat(report.get("items")).hasSize(kind.isEmpty() ? 10_000 : 10_001);
                assertThat(report.at("/total/resourceSeconds/pods").asLong())
                        .isEqualTo(10_000L * days * Event.MAX_SILENCE.toSeconds());
            }
        }
    }

    @Test
    void replayOfAWindow() throws Exception {
        for (int days : new int[] {4, 40}) {
            String prefix = "window" + days + ".";
            try (var log = new Log(prefix, PODS, workload -> workload.days(days))) {
                Path chain = Shell.directory("chain");
                Product.run("export --archive-dir " + chain + " " + TestKafka.flags(prefix))
                        .output();
                Instant since = Instant.parse("2026-03-01T00:00:00Z").plus(Duration.ofDays(days - 1L));
                results.note(days + " days, events", (double) log.events());
                for (int run = 0; run < Results.RUNS; run++) {
                    replay(days + " days on Kafka", "--since " + since + " " + TestKafka.flags(prefix));
                    replay(days + " days in archives", "--since " + since + " --archive-dir " + chain);
                }
            }
        }
    }

    private void replay(String source, String arguments) throws IOException {
        Path collections = Shell.directory("gc").resolve("log");
        results.note(
                "a day of one namespace of " + source + ", ms",
                Results.millis(() -> assertThat(Shell.run(
                                        "",
                                        Product.installed(
                                                "-Xmx256m -Xmn16m -Xlog:gc:file=" + collections,
                                                "replay -o json -n ns-7 " + arguments))
                                .json()
                                .at("/total/resourceSeconds/pods")
                                .asLong())
                        .isEqualTo(Event.MAX_SILENCE.toSeconds())));
        results.note(
                "a day of one namespace of " + source + ", heap MiB",
                Pattern.compile("->(\\d+)M")
                        .matcher(Files.readString(collections))
                        .results()
                        .mapToInt(after -> Integer.parseInt(after.group(1)))
                        .max()
                        .orElseThrow());
    }

    private static Log listedAndChurned(String prefix, int pods, int replaced) {
        return new Log(prefix, pods, workload -> {
            workload.list();
            workload.churn(replaced, false);
        });
    }

    /** By processor time: one namespace is on one partition, and so has only one of the threads. */
    private void burst(String name, Log log, Product serve, boolean onlyLargest) {
        List<ProducerRecord<String, byte[]>> events =
                log.prepare(workload -> workload.churn(REPLACED_IN_A_BURST, onlyLargest));
        Duration before = serve.cpu();
        double millis = Results.millis(() -> log.sendAndAwait(events));
        results.note(
                name + ", cpu microseconds an event",
                (double) serve.cpu().minus(before).toNanos() / 1e3 / events.size());
        results.note(name + ", warm events/s", events.size() / millis * 1e3);
        log.awaitTotal(serve);
    }

    private void queries(Log log, Product serve) throws Exception {
        try (Product constant = Product.launch(Log.baseline("constant")).awaitReady()) {
            for (int run = -8; run < Results.RUNS; run++) {
                results.note(
                        run,
                        "constant, requests/s",
                        Wrk.run(constant.url(), "\"/livez\"", 16, 6).requestsPerSecond());
                results.note(
                        run,
                        "one namespace, requests/s",
                        Wrk.run(serve.url(), ANY_NAMESPACE, 16, 6).requestsPerSecond());
                results.note(
                        run,
                        "10,000 namespaces by pressure, ms",
                        Results.millis(() -> serve.request("/v1/namespaces?sortBy=pressure&limit=50")));
            }
        }
        for (int run = -1; run < Results.RUNS; run++) {
            latency(run, "at rest", serve);
            try (var flow = log.flow(log.prepare(workload -> workload.churn(600, false)), FLOW)) {
                latency(run, "while 5,000 events/s flow", serve);
                flow.await();
            }
            log.awaitTotal(serve);
        }
    }

    private void latency(int run, String when, Product serve) throws IOException {
        Wrk one = Wrk.run(serve.url(), ANY_NAMESPACE, 1, 8);
        results.note(run, "one namespace " + when + ", p50 microseconds", one.p50Millis() * 1e3);
        results.note(run, "one namespace " + when + ", p99 microseconds", one.p99Millis() * 1e3);
    }

    private void samples(Log log, Product serve) {
        for (int run = -1; run < Results.RUNS; run++) {
            List<ProducerRecord<String, byte[]>> events =
                    log.prepare(workload -> workload.churn(REPLACED_IN_A_BURST, false));
            double applied = serve.metric("podledger_samples_records_total", "applied");
            long sent;
            try (var flow = log.flow(log.poll(), FLOW / Workload.PODS_EACH)) {
                results.note(
                        run,
                        "while 5,000 samples/s flow, warm events/s",
                        events.size() / Results.millis(() -> log.sendAndAwait(events)) * 1e3);
                sent = flow.stop();
            }
            results.note(
                    run,
                    "then until the samples are in, ms",
                    Results.millis(() ->
                            eventually(() -> assertThat(serve.metric("podledger_samples_records_total", "applied"))
                                    .isEqualTo(applied + (double) sent))));
            log.awaitTotal(serve);
        }
    }

    /** Over the whole time from one poll to the next, so that the wait and the late compiling and compacting count too. */
    private void samplesAlone(String how, Log log, Product serve, int batchesASecond) {
        for (int run = -1; run < Results.RUNS; run++) {
            log.sendAndAwait(log.prepare(Workload::untilTheNextPoll));
            List<ProducerRecord<String, byte[]>> batches = log.poll();
            double applied = serve.metric("podledger_samples_records_total", "applied");
            Duration before = serve.cpu();
            double millis = Results.millis(() -> {
                try (var flow = log.flow(batches, batchesASecond);
                        var seconds = new Flow(PODS / FLOW, 1, second -> {})) {
                    flow.await();
                    seconds.await();
                }
                eventually(() -> assertThat(serve.metric("podledger_samples_records_total", "applied"))
                        .isEqualTo(applied + batches.size()));
            });
            results.note(
                    run,
                    "5,000 samples/s, " + how + ", percent of a core",
                    100 * (double) serve.cpu().minus(before).toMillis() / millis);
        }
    }

    private void restarts(Log log) {
        for (int run = 0; run < Results.RUNS; run++) {
            long began = System.nanoTime();
            try (Product serve = log.restart("").awaitReady()) {
                eventually(() -> assertThat(serve.request("/v1/namespaces/ns-0").status())
                        .isEqualTo(200));
                results.note("restart of serve to its first answer, ms", (double) (System.nanoTime() - began) / 1e6);
                results.note(
                        "podledger usage -n, ms",
                        Results.millis(() -> Shell.run(
                                        "", Product.installed("", "usage -n ns-9999 --server " + serve.url()))
                                .output()));
                serve.stop();
            }
        }
    }
}
