package io.podledger.e2e.node;

import static io.podledger.e2e.node.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.UsesControlPlane;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real spark-submit, booked by the chart's podledger. Too long for CI: run it with -Dit.test=SparkOnNode. */
@UsesControlPlane
class SparkOnNode {
    @RegisterExtension
    static final Installation BOOKS = new Installation(Spark::need);

    private static final String NAMESPACE = "etl";

    @Test
    void shouldBookADriverAndItsExecutorsAsOneRun() throws IOException {
        new Spark(BOOKS.node())
                .submit(
                        NAMESPACE,
                        "sum",
                        "spark.executor.instances=2",
                        "spark.driver.memory=512m",
                        "spark.executor.memory=600m",
                        // What the chart leaves of two cores.
                        "spark.kubernetes.driver.request.cores=250m",
                        "spark.kubernetes.executor.request.cores=150m",
                        // Or the first executor would finish the work before the second had started.
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.scheduler.maxRegisteredResourcesWaitingTime=4m");
        eventually(() -> assertThat(BOOKS.pods(NAMESPACE).stream().map(PodLife::end))
                .isNotEmpty()
                .allSatisfy(end -> assertThat(end).isPresent()));
        List<PodLife> pods = BOOKS.pods(NAMESPACE);
        PodLife driver = pods.get(0);
        assertThat(BOOKS.node().kubectl("logs -n " + NAMESPACE + " " + driver.name()))
                .contains("The sum is 500500");
        assertThat(pods).map(pod -> pod.label("spark-role")).containsExactly("driver", "executor", "executor");

        eventually(() -> {
            assertThat(BOOKS.completions()).isNotEmpty();
            assertThat(BOOKS.figure(NAMESPACE, "held")).isEmpty();
            assertThat(BOOKS.figure(NAMESPACE, "committed")).isEmpty();
        });
        var meter = new Meter(pods);
        List<JsonNode> rows = BOOKS.report().stream()
                .filter(row -> row.get("namespace").asText().equals(NAMESPACE))
                .toList();
        assertThat(rows).hasSize(1);
        meter.check(rows.get(0), Instant.now());

        List<JsonNode> completions = BOOKS.completions();
        assertThat(completions).hasSize(1);
        JsonNode completion = completions.get(0);
        assertThat(completion.get("kind").asText()).isEqualTo("SparkSubmit");
        assertThat(completion.get("name")).isEqualTo(rows.get(0).get("name"));
        assertThat(completion.get("outcome").asText()).isEqualTo("succeeded");
        assertThat(completion.get("uid")).isEqualTo(driver.latest().at("/metadata/uid"));
        assertThat(completion.get("sparkApplicationId").asText()).isEqualTo(driver.label("spark-app-selector"));
        assertThat(Meter.amount(completion.get("peak")))
                .isEqualTo(meter.peak())
                .containsEntry("requests.millicpu", 250L + 2 * 150);
        // The run ends with the driver's container. What its pods hold after that is in the report alone.
        meter.check(completion, driver.exit().orElseThrow());
    }
}
