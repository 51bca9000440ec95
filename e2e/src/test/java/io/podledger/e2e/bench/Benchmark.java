package io.podledger.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Measures speed beside the alternatives. It runs only when named; docs/testing.md has the command. */
class Benchmark {
    private static final int RUNS = Integer.getInteger("runs", 3);
    private static final int PODS = 150_000;
    private static final int REPLACED = 10_000;

    private final Map<String, List<Double>> results = new LinkedHashMap<>();

    @Test
    void throughput() throws Exception {
        var log = new Log("throughput.", PODS, workload -> workload.churn(REPLACED, false));
        note("events", (double) log.events());
        for (int run = 0; run < RUNS; run++) {
            note("limit, events/s", log.rateOf("limit"));
            note("replay, events/s", log.rateOf("replay"));
            note("textbook, events/s", log.textbookRate());
            try (Log.Served served = log.serve()) {
                note("aggregate, events/s", served.rate());
                note("serve, resident MiB", (double) served.serve().residentBytes() / (1 << 20));
                note("serve, live heap MiB", (double) served.serve().liveHeapBytes() / (1 << 20));
            }
        }
    }

    @Test
    void scaling() throws Exception {
        // The same number of events in each, so that the JVM is as warm.
        var logs = new LinkedHashMap<String, Log>();
        logs.put("15,000 pods", new Log("small.", PODS / 10, workload -> workload.churn(REPLACED * 6 / 5, false)));
        logs.put("150,000 pods", new Log("usual.", PODS, workload -> workload.churn(REPLACED, false)));
        logs.put("all in the largest namespace", new Log("largest.", PODS, workload -> workload.churn(REPLACED, true)));
        for (int run = 0; run < RUNS; run++) {
            for (var log : logs.entrySet()) {
                try (Log.Served served = log.getValue().serve()) {
                    note(log.getKey() + ", microseconds an event", 1e6 / served.rate());
                }
            }
        }
    }

    @Test
    void queries() throws Exception {
        Needs.program("-c true", "command -v wrk && sh");
        try (Log.Served served = new Log("queries.", PODS, workload -> workload.days(31)).serve();
                Product constant = Product.launch(Log.baseline("constant")).awaitReady()) {
            Product serve = served.serve();
            Instant end = Instant.parse(
                    serve.get("/v1/status").at("/clusters/0/freshness/asOf").asText());
            // The first rounds warm the JVMs, and are not noted.
            for (int run = -2; run < RUNS; run++) {
                note(run, "constant, requests/s", requestsPerSecond(constant.url(), "\"/livez\""));
                note(
                        run,
                        "one namespace, requests/s",
                        requestsPerSecond(serve.url(), "\"/v1/namespaces/ns-\" .. math.random(0, 9999)"));
                for (int days : new int[] {1, 30}) {
                    long began = System.nanoTime();
                    Product.Reply report = serve.request("/v1/report?since="
                            + end.minus(Duration.ofDays(days)).minusSeconds(60) + "&until=" + end.minusSeconds(60));
                    note(run, days + "-day report, ms", (double) (System.nanoTime() - began) / 1e6);
                    assertThat(report.json().get("items")).hasSize(10_000);
                }
            }
        }
    }

    private static double requestsPerSecond(String url, String luaPath) throws IOException {
        Path script = Files.writeString(
                Shell.directory("wrk").resolve("paths.lua"),
                "request = function() return wrk.format(nil, " + luaPath + ") end");
        String output = Shell.run("", List.of("wrk", "-t1", "-c16", "-d8s", "-s", script.toString(), url))
                .output();
        assertThat(output).doesNotContain("Non-2xx");
        return Double.parseDouble(output.replaceFirst("(?s).*Requests/sec:\\s*([\\d.]+).*", "$1"));
    }

    private void note(int run, String measure, double value) {
        if (run >= 0) {
            note(measure, value);
        }
    }

    private void note(String measure, double value) {
        results.computeIfAbsent(measure, name -> new ArrayList<>()).add(value);
    }

    @AfterEach
    void print() {
        results.forEach((measure, values) -> System.out.printf(
                Locale.ROOT,
                "MEDIAN %-55s %,10.1f   of %s%n",
                measure,
                values.stream().sorted().toList().get(values.size() / 2),
                values.stream().map(Math::round).toList()));
    }
}
