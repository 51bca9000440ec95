package io.podledger.kinds.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.kinds.Yaml;
import io.podledger.kinds.spark.KubeflowApplicationFacts;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sparkConf: {spark.hadoop.key: hunter2x}               | denied for hunter2x
            arguments: ["--password=hunter2x"]                    | bad password hunter2x!
            driver: {env: [{name: P, value: hunter2x}]}           | login:hunter2xyz
            driver: {javaOptions: "-Xss1m -Dp=hunter2x"}          | saw hunter2x
            executor: {sidecars: [{name: s, args: [hunter2x]}]}   | [hunter2x]
            mainApplicationFile: "s3://me:hunter2x@bucket/a.jar"  | no user hunter2x
            mode: cluster                                         | failed: spark-submit --class A app.jar hunter2x
            mode: cluster                                         | Ignoring spark.old.key=hunter2x now
            mode: cluster                                         | cannot fetch https://me:hunter2x@host/a.jar
            mode: cluster                                         | env[0]: Invalid value: "hunter2x"
            mode: cluster                                         | refused {"env":[{"v":"hunter2x"}]}
            """)
    void shouldKeepASecretOutOfTheFacts(String spec, String message) {
        KubeObject application = failed(spec, message);
        assertThat(new String(Json.write(application), UTF_8))
                .doesNotContain("hunter2")
                .contains("[redacted]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "driver container failed with ExitCode: 137, Reason: OOMKilled",
                "exceeded quota: q, requested: limits.memory=1408Mi,requests.cpu=4, used: requests.cpu=7500m, limited: pods=10"
            })
    void shouldLeaveTheUsualMessagesWhole(String message) {
        assertThat(message(failed("arguments: ['1', '13']", message))).isEqualTo(message);
    }

    @Test
    void shouldCutALongMessageShort() {
        assertThat(message(failed("", "word ".repeat(5000))))
                .hasSize(Redaction.MAX_LENGTH)
                .endsWith("…");
    }

    private static KubeObject failed(String spec, String message) {
        return Yaml.spark(
                spec,
                "applicationState: {state: FAILED, errorMessage: " + new String(Json.write(message), UTF_8) + "}");
    }

    private static String message(KubeObject application) {
        return ((KubeflowApplicationFacts) application.facts()).errorMessage();
    }
}
