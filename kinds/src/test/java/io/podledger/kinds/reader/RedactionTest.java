package io.podledger.kinds.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.kinds.Yaml;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.spark.KubeflowApplicationFacts;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password: hunter2",
                "key = hunter2",
                "{ \"password\": \"hunter2\" }",
                "Bearer hunter2",
                "jdbc:oracle:thin:u/hunter2@db",
                "hunter2",
                "login as\nhunter2\nfailed",
                "hunter2.SparkException: no",
                "password: HunterError",
                "<pw>hunter2</pw>",
                "exit code 1hunter2"
            })
    void shouldKeepNoFreeTextUnlessAskedTo(String message) {
        assertThat(new String(
                        Json.write(Yaml.spark(
                                "",
                                "applicationState: {state: FAILED, errorMessage: "
                                        + new String(Json.write(message), UTF_8) + "}")),
                        UTF_8))
                .contains("FAILED")
                .doesNotContainIgnoringCase("hunter");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            driver container failed with ExitCode: 137, Reason: OOMKilled                  | driver container failed, exit code 137, OOMKilled
            org.apache.spark.SparkException: no; Caused by: java.sql.SQLException: hunter2 | SparkException, SQLException
            Job entrypoint command failed with exit code 1: ValueError: hunter2            | exit code 1, ValueError
            pods "x" is forbidden: exceeded quota: q, requested: cpu=4                     | forbidden, exceeded quota
            io.mine.TopSecretError: thrown, and java.io.IOException too                    | IOException
            all is lost                                                                    |
            """)
    void shouldKeepReasonsExitCodesAndExceptionTypes(String message, String summary) {
        assertThat(message(failed("arguments: [TopSecretError]", message, Messages.SUMMARY)))
                .isEqualTo(summary);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}, status: {phase: Failed, reason: %1$s, message: %1$s, containerStatuses: [{name: c, state: {terminated: {exitCode: 1, reason: %1$s, message: %1$s}}}]}}",
                "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {containers: [{name: c}]}}}, status: {conditions: [{type: Failed, status: 'True', reason: %1$s, message: %1$s}]}}",
                "{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: j}, spec: {clusterSelector: {a: b}}, status: {jobDeploymentStatus: Failed, reason: %1$s, message: %1$s}}",
                "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: j}, spec: {}, status: {phase: Failed, message: %1$s}}"
            })
    void shouldTakeNoFreeTextFromAnyKindsReasonOrMessage(String manifest) {
        assertThat(new String(Json.write(Yaml.object(manifest.formatted("'password: hunter2'"))), UTF_8))
                .contains("Failed")
                .doesNotContain("hunter");
    }

    @Test
    void shouldCutALongMessageShort() {
        assertThat(message(failed("", "word ".repeat(5000))))
                .hasSize(Redaction.MAX_LENGTH)
                .endsWith("…");
    }

    private static KubeObject failed(String spec, String message) {
        return failed(spec, message, Messages.REDACTED);
    }

    private static KubeObject failed(String spec, String message, Messages kept) {
        var read = new ArrayList<KubeObject>();
        String manifest =
                "{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: job}, spec: {%s}, status: {applicationState: {state: FAILED, errorMessage: %s}}}"
                        .formatted(spec, new String(Json.write(message), UTF_8));
        new Manifests("test", "default", List.of(), entry -> read.add(entry.object()))
                .keeping(kept)
                .read(new ByteArrayInputStream(manifest.getBytes(UTF_8)));
        return read.get(0);
    }

    private static String message(KubeObject application) {
        return ((KubeflowApplicationFacts) application.facts()).errorMessage();
    }
}
