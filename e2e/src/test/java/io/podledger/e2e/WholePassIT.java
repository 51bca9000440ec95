package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** From a watch's events, through a real broker and the topology, to a consumer, the API and an auditor. It needs only a JDK. */
class WholePassIT {
    private static final String JOB = """
            {"type": "%s", "object": {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "etl", "namespace": "data", "uid": "job"},
              "spec": {"template": {"spec": {"containers": [{"name": "main"}]}}}, "status": %s}}
            """;
    private static final String POD = """
            {"type": "%s", "object": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "%s", "namespace": "data", "uid": "%2$s", "ownerReferences": [%s]},
              "spec": {"nodeName": "node", "containers": [{"name": "main", "resources": {"requests": {"cpu": "%s"}}}]}, "status": {"phase": "%s"}}}
            """;
    private static final String OF_THE_JOB = """
            {"apiVersion": "batch/v1", "kind": "Job", "name": "etl", "uid": "job", "controller": true}""";
    private static final String DATA = "/v1/namespaces/data";

    @Test
    void shouldBookAJobAnnounceItOnceAndProveThatFromTheLog() throws IOException {
        try (Product up = Product.launch(podledger("up --from - --listen 127.0.0.1:0"))) {
            up.type(POD.formatted("ADDED", "web", "", "500m", "Running"));
            up.awaitReady().awaitCores(DATA, "held", 0.5);

            up.type(JOB.formatted("ADDED", "{}") + POD.formatted("ADDED", "etl-1", OF_THE_JOB, "2", "Running"));
            up.awaitCores(DATA, "held", 2.5);
            up.type(POD.formatted("MODIFIED", "etl-1", OF_THE_JOB, "2", "Succeeded")
                    + JOB.formatted("MODIFIED", "{\"conditions\": [{\"type\": \"Complete\", \"status\": \"True\"}]}"));
            up.awaitCores(DATA, "held", 0.5);
            eventually(() -> assertThat(up.get("/v1/completions").get("items")).hasSize(1));

            JsonNode run = up.get("/v1/completions").at("/items/0");
            assertThat(TestKafka.values(up.brokers(), "podledger.completions", ""))
                    .containsExactly(run.<ObjectNode>deepCopy().without("totalResourceSeconds"));
            assertThat(run.get("outcome").asText()).isEqualTo("succeeded");
            assertThat(run.at("/peak/requests.millicpu").asLong()).isEqualTo(2000);
            String report = "report --since 1h --group-by application -n data --name etl -o json --server " + up.url();
            assertThat(Shell.run("", podledger(report)).json().at("/total/resourceSeconds"))
                    .isNotEmpty()
                    .isEqualTo(run.get("resourceSeconds"));
            assertThat(Shell.run("", podledger("verify --bootstrap-server " + up.brokers()))
                            .output())
                    .startsWith("Verified")
                    .contains(" 0 not verifiable");
            up.stop();
        }
    }

    /** With no archive of classes, which would take longer to make than it saves here. */
    private static List<String> podledger(String arguments) {
        return Product.java(
                Stream.concat(Stream.of("-jar", Product.JAR.toString()), Stream.of(arguments.split(" ", -1))));
    }
}
