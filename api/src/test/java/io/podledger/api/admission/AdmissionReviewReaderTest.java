package io.podledger.api.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class AdmissionReviewReaderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CREATE |        | parallelism: 2                |                               |              | true
        CREATE |        | parallelism: 2, suspend: true |                               |              | false
        CREATE |        | parallelism: 2                |                               | JobSet       | false
        CREATE |        | parallelism: 2                |                               | CronJob      | true
            CREATE |        | parallelism: 2                |                               | Workflow     | true
            CREATE |        | parallelism: 2                |                               | TrainJob     | true
        CREATE |        | parallelism: 2                |                               | SomethingNew | true
        UPDATE |        | parallelism: 3                | parallelism: 2                |              | true
        UPDATE |        | parallelism: 2                | parallelism: 2                |              | false
        UPDATE |        | parallelism: 1                | parallelism: 2                |              | false
        UPDATE |        | parallelism: 2                | parallelism: 2, suspend: true |              | true
        UPDATE |        | parallelism: 3, suspend: true | parallelism: 2                |              | false
        UPDATE | status | parallelism: 3                | parallelism: 2                |              | false
        DELETE |        |                               | parallelism: 2                |              | false
        """)
    void shouldJudgeOnlyWhatAsksForMore(
            String operation, String subresource, String spec, String oldSpec, String owner, boolean judged) {
        JsonNode request = Json.tree(new Yaml()
                .<Object>load("{operation: %s, subResource: '%s', namespace: ns, object: %s, oldObject: %s}"
                        .formatted(
                                operation,
                                subresource == null ? "" : subresource,
                                job(spec, owner),
                                job(oldSpec, owner))));
        assertThat(AdmissionReviewReader.in(request, List.of()).isPresent()).isEqualTo(judged);
    }

    private static String job(String spec, String owner) {
        String owners = owner == null
                ? ""
                : "{apiVersion: %s/v1, kind: %s, name: o, controller: true}"
                        .formatted(
                                Map.of(
                                                "CronJob",
                                                "batch",
                                                "Workflow",
                                                "argoproj.io",
                                                "TrainJob",
                                                "trainer.kubeflow.org")
                                        .getOrDefault(owner, "jobset.x-k8s.io"),
                                owner);
        return spec == null
                ? "null"
                : "{apiVersion: batch/v1, kind: Job, metadata: {name: j, ownerReferences: [%s]}, spec: {%s, template: {spec: {containers: [{name: c}]}}}}"
                        .formatted(owners, spec);
    }
}
