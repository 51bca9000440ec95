package io.podledger.e2e.bench;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.history.table.Database;
import io.podledger.history.table.HistoryTables;
import io.podledger.history.table.Session;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.kafka.topics.TopicSetup;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Asks a serve with a heap of 512 MiB about a year of finished pods. It runs only when named; docs/performance.md has the command. */
class HistoryBenchmark {
    private static final int PODS = Integer.getInteger("pods", 10_000_000);

    private static final String YEAR = "/v1/report?groupBy=team&since=" + Year.START;

    private final Results results = new Results();

    @AfterEach
    void print() throws IOException {
        results.print();
    }

    @Test
    void year() throws IOException {
        Path prices = Files.writeString(
                Shell.directory("prices").resolve("prices.yaml"),
                "{currency: EUR, rates: [{node: {node.kubernetes.io/instance-type: m0.16xlarge}, cpu: 0.05, memory: 0.006}, {cpu: 0.03, memory: 0.004}]}");
        for (int pods : new int[] {PODS / 10, PODS}) {
            String prefix = "year" + pods + ".";
            Path data = Shell.directory("data");
            long millicpuMillis = fill(
                    TopicSetup.prepare(TestKafka.client(), prefix, TopicSetup.DEFAULT_PARTITIONS, null), data, pods);
            try (Product serve = Log.serve(prefix, data, "").awaitReady()) {
                eventually(() -> assertThat(new BigDecimal(serve.get(YEAR)
                                .at("/total/resourceSeconds/requests.millicpu")
                                .asText()))
                        .isEqualByComparingTo(BigDecimal.valueOf(millicpuMillis, 3)));
                for (int run = -3; run < Results.RUNS; run++) {
                    ask(run, pods + " pods: a year by team", serve, YEAR, 51);
                    ask(
                            run,
                            pods + " pods: a month's ten largest applications",
                            serve,
                            "/v1/report?groupBy=application&top=10&since=2025-06&until=2025-07",
                            10);
                    ask(
                            run,
                            pods + " pods: the last hour by application",
                            serve,
                            "/v1/report?groupBy=application&since=" + Year.END.minusSeconds(3600),
                            Year.LAST_JOBS);
                    ask(run, pods + " pods: one team's five runs", serve, "/v1/completions?team=rare", Year.RARE_JOBS);
                }
                results.note(pods + " pods: serve, resident MiB", Results.mebibytes(serve.residentBytes()));
                serve.stop();
            }
            try (Product serve = Log.serve(prefix, data, "--prices " + prices).awaitReady()) {
                eventually(() ->
                        assertThat(serve.get(YEAR).get("total").has("cost")).isTrue());
                for (int run = -3; run < Results.RUNS; run++) {
                    ask(run, pods + " pods: a year by team, priced", serve, YEAR, 51);
                }
                serve.stop();
            }
        }
    }

    private void ask(int run, String what, Product serve, String path, int rows) {
        results.note(
                run,
                what + ", ms",
                Results.millis(() -> assertThat(serve.request(path).json().path("items"))
                        .as(path)
                        .hasSize(rows)));
    }

    private long fill(Kafka kafka, Path data, int pods) {
        Path file = data.resolve("state")
                .resolve(kafka.eventsId())
                .resolve("history")
                .resolve("history.duckdb");
        String source =
                HistoryTopics.prepare(kafka, LedgerConfig.DEFAULT.retention()).id();
        try (var tables = HistoryTables.open(file, Database.USUAL_MEMORY_BYTES, kafka.partitions(), source);
                Session session = tables.database().session()) {
            var year = new Year(tables, pods);
            year.addSpans();
            session.execute("CHECKPOINT");
            results.note(
                    pods + " pods: bytes a pod, of spans",
                    (double) file.toFile().length() / pods);
            year.addRuns();
            session.execute("CHECKPOINT");
            results.note(
                    pods + " pods: bytes a pod, with the runs",
                    (double) file.toFile().length() / pods);
            return year.millicpuMillis();
        }
    }
}
