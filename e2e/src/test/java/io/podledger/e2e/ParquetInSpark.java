package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Guide;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Real Spark reads an export of the demo. Spark is too large for CI: run it with -Dit.test=ParquetInSpark. */
class ParquetInSpark {
    @Test
    void shouldGiveTheReportsFiguresByTheManualsQuery() throws IOException {
        Path folder = Shell.directory("spark");
        String day = LocalDate.now(ZoneOffset.UTC).toString();
        JsonNode report;
        try (var up = Product.start("up --demo")) {
            report = up.get("/v1/report?since=9d&groupBy=team&until=" + day);
            Product.run("export --parquet " + folder.resolve("past") + " --until " + day + " --server " + up.url())
                    .output();
        }
        Files.writeString(
                folder.resolve("query.sql"),
                new Guide("query-the-past").queries("unix_millis").get(0).replace("`past", "`" + folder + "/past")
                        + ";\nSELECT 'runs', count(*) FROM parquet.`" + folder + "/past/runs`;");

        String output = Shell.run(
                        "",
                        List.of(
                                "sh",
                                "-c",
                                "cd $0 && SPARK_HOME=$1 SPARK_LOCAL_IP=127.0.0.1 $1/bin/spark-sql -S --master local --conf spark.ui.enabled=false -f query.sql",
                                folder.toString(),
                                System.getProperty("user.home") + "/.cache/spark/pyspark"))
                .output();

        Map<String, Double> hours = output.lines()
                .map(line -> line.split("\t", -1))
                .filter(cells -> cells.length == 2)
                .collect(Collectors.toMap(cells -> cells[0], cells -> Double.valueOf(cells[1])));
        assertThat(hours.remove("runs")).isPositive();
        assertThat(report.get("items"))
                .filteredOn(row -> !row.has("idle"))
                .hasSize(hours.size())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(hours.get(row.path("team").asText("NULL")))
                        .isCloseTo(row.get("coreHours").asDouble(), within(1e-6)));
    }
}
