package io.podledger.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.chart.OtherKinds;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What operators really do, as recorded on a real node, or as their sources say. */
class OperatorsTest {
    private static final String POD = "{spec: {containers: [{name: c, resources: {requests: {cpu: CORES}}}]}}";
    private static final List<String> RECORDED = recorded();

    @Test
    void shouldCommitOnlyTheStageOfAJobSetThatRuns() {
        String preparing = until("\"name\":\"tune-prepare-0\"");

        assertThat(namespace(preparing, "stages")
                        .at("/committed/requests.millicpu")
                        .asInt())
                .isEqualTo(300);
        assertThat(Call.of(preparing, "why", "-n", "stages", "--from", "-").out())
                .startsWith("No quota");
        assertThat(namespace(until("\"generateName\":\"tune-train-", "\"phase\":\"Running\""), "stages")
                        .at("/committed/requests.millicpu")
                        .asInt())
                .isEqualTo(400);
        assertThat(Call.of("", "size", "-f", "src/test/resources/recorded/operators.yaml", "-o", "json")
                        .json()
                        .findValues("total"))
                .map(total -> total.get(Amount.CPU).asInt())
                .containsExactly(200, 200, 400, 180);
    }

    /** Through the restart of a group too, and after the set has been deleted. */
    @Test
    void shouldKeepALeaderWorkerSetInOneTreeThroughout() {
        var held = new TreeSet<Integer>();
        for (int end = 1; end <= RECORDED.size(); end++) {
            if (RECORDED.get(end - 1).contains("\"namespace\":\"serving\"") && end % 3 == 0) {
                JsonNode serving = namespace(String.join("\n", RECORDED.subList(0, end)), "serving");
                assertThat(serving.get("applications")).allSatisfy(one -> {
                    assertThat(one.path("topLevel")
                                    .path("kind")
                                    .asText(one.get("kind").asText()))
                            .as("%s", one)
                            .isEqualTo("LeaderWorkerSet");
                });
                held.add(serving.at("/committed/requests.millicpu").asInt());
            }
        }
        assertThat(held.last()).isEqualTo(180);
    }

    @Test
    void shouldSayWhatKueueHoldsAJobFor() {
        String waiting = until("\"name\":\"first-", "\"phase\":\"Succeeded\"");

        assertThat(Call.of(waiting, "why", "-n", "queued", "--from", "-").out())
                .contains("second: it needs 0.2 cpu of flavor plain, and ClusterQueue lab has 0.1 free")
                .containsPattern(
                        "Who has the cpu that ClusterQueue lab can use:\\s+HOLDER.*\\s+first +Job +queued +lab .* 0.2");
        assertThat(Call.of(waiting, "why", "--from", "-").out()).containsPattern("lab +1 +cpu +queued +second");
        assertThat(Call.of(waiting, "usage", "--from", "-").out())
                .containsPattern("lab +plain +cpu +0.3 +0.2 +0 +0.1 +0.2");
        assertThat(Call.of(waiting, "usage", "--group-by", "queue", "--from", "-", "-o", "csv")
                        .out())
                .contains("files,lab,,plain,requests.millicpu,300,200,0,100,200,");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            argoproj.io/v1alpha1 Workflow    | {entrypoint: m, templates: [{name: m, container: {resources: {requests: {cpu: 2}}}}]} | {phase: Pending, synchronization: {mutex: {waiting: [{}]}}} | 2000
            argoproj.io/v1alpha1 Workflow    | {entrypoint: m, templates: [{name: m, podResources: {requests: {cpu: 2}}, container: {}}]} | {phase: Pending, message: too many workflows are already running} | 2000
            ray.io/v1 RayService             | {rayClusterConfig: {suspend: true, headGroupSpec: {template: POD}}} | {} | 2000
            jobset.x-k8s.io/v1alpha2 JobSet  | {managedBy: kueue.x-k8s.io/multikueue, replicatedJobs: [{template: {spec: {template: POD}}}]} | {} | 0
            kubeflow.org/v1 PyTorchJob       | {runPolicy: {managedBy: kueue.x-k8s.io/multikueue}, pytorchReplicaSpecs: {Worker: {template: POD}}} | {} | 0
            """)
    void shouldCommitNothingForWhatWaitsOrRunsElsewhere(String kind, String spec, String status, int waiting) {
        JsonNode namespace = namespace(
                object(kind, "j", "", "spec: " + spec.replace("POD", pod(2)) + ", status: " + status), "default");

        assertThat(namespace.get("committed")).isEmpty();
        assertThat(namespace.at("/waiting/requests.millicpu").asInt()).isEqualTo(waiting);
    }

    @ParameterizedTest
    @CsvSource({"argoproj.io/v1alpha1 Rollout, 'rollouts-pod-template-hash: h'", "example.com/v1 Fleet, ''"})
    void shouldFollowOwnersThroughAReplicaSet(String owner, String label) {
        String cluster =
                object("apps/v1 ReplicaSet", "shop-h", ownedBy(owner, "shop"), "spec: {template: " + pod(1) + "}")
                        + object(
                                "v1 Pod",
                                "p",
                                ownedBy("apps/v1 ReplicaSet", "shop-h") + ", labels: {" + label + "}",
                                pod(1).replaceAll("^\\{|}$", ""));

        assertThat(Call.of(cluster, "usage", "-n", "default", "--from", "-")
                        .out()
                        .lines()
                        .toList())
                .hasSize(3)
                .anyMatch(line -> line.matches("shop +" + owner.split(" ", -1)[1] + " +1 +1 +0"));
    }

    @ParameterizedTest
    @CsvSource({
        "batch.volcano.sh/v1alpha1 CronJob, Job",
        "keda.sh/v1alpha1 ScaledJob, Job",
        "example.com/v1 Backup, Job",
        "tekton.dev/v1 PipelineRun, PipelineRun"
    })
    void shouldMakeARunItsOwnTopLevelUnlessOneAboveItHasCompletions(String owner, String topLevel) {
        String job = object(
                "batch/v1 Job",
                "run",
                ownedBy(owner, "above"),
                "spec: {template: " + pod(1) + "}, status: {conditions: [{type: Complete, status: 'True'}]}");

        assertThat(completions(job))
                .singleElement()
                .satisfies(run -> assertThat(run.at("/topLevel/kind").asText()).isEqualTo(topLevel));
    }

    @Test
    void shouldAnnounceTektonsRunsByTheirOneCondition() {
        Function<String, String> run = status -> object(
                "tekton.dev/v1 TaskRun",
                status.toLowerCase(Locale.ROOT) + "-run",
                "",
                "spec: {}, status: {conditions: [{type: Succeeded, status: '" + status
                        + "', reason: TaskRunTimeout}]}");

        assertThat(completions(Stream.of("True", "False", "Unknown").map(run).collect(Collectors.joining())))
                .map(one -> one.get("outcome").asText() + " "
                        + one.at("/failure/reason").asText())
                .containsExactlyInAnyOrder("succeeded ", "failed TaskRunTimeout");
    }

    @Test
    void shouldNotAnnounceAFlinkDeploymentThatTheOperatorWillTryAgain() {
        Function<String, String> flink = status -> object(
                "flink.apache.org/v1beta1 FlinkDeployment",
                "f",
                "",
                "spec: {job: {parallelism: 1}}, status: " + status);

        assertThat(completions(flink.apply(
                        "{lifecycleState: FAILED, reconciliationStatus: {state: UPGRADING}, jobStatus: {jobId: a}}")))
                .isEmpty();
        assertThat(completions(flink.apply(
                        "{lifecycleState: FAILED, reconciliationStatus: {state: DEPLOYED}, jobStatus: {jobId: a}}")))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"standalone, 17", "native, 3"})
    void shouldSizeFlinkByItsLargestOverrideWhereTheOperatorDoes(String mode, int pods) {
        String flink = object(
                "flink.apache.org/v1beta1 FlinkDeployment",
                "f",
                "",
                "spec: {mode: " + mode
                        + ", jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}}, "
                        + "job: {parallelism: 2}, flinkConfiguration: {pipeline.jobvertex-parallelism-overrides: 'cbc357:16,90bea6:4'}}");

        assertThat(Call.of(flink, "size", "-f", "-", "-o", "json")
                        .json()
                        .at("/items/0/total/pods")
                        .asInt())
                .isEqualTo(pods);
    }

    @Test
    void shouldEndAnAirflowTaskWithItsOwnContainer() {
        String task = object(
                "v1 Pod",
                "task",
                ", labels: {kubernetes_pod_operator: 'True'}",
                "spec: {containers: [{name: proxy}, {name: base}]}, status: {phase: Running, containerStatuses: [{name: base, state: {terminated: {exitCode: 0}}}]}");

        assertThat(completions(task))
                .singleElement()
                .satisfies(run -> assertThat(run.get("outcome").asText()).isEqualTo("succeeded"));
    }

    @Test
    void shouldSayThatAGatedPodDoesNoWork() {
        String gated = object(
                "v1 Pod",
                "p",
                "",
                "spec: {containers: [{name: c}]}, status: {conditions: [{type: PodScheduled, status: 'False', reason: SchedulingGated}]}");

        assertThat(Call.of(gated, "why", "-n", "default", "--from", "-").out())
                .containsPattern("p +Pod +SchedulingGated +1");
    }

    @Test
    void shouldSendNoSecretAndTakeTheUsersWordForAKind(@TempDir Path folder) throws IOException {
        String cluster = Files.writeString(folder.resolve("cluster"), object("v1 Namespace", "other", "", "spec: {}"))
                .toString();
        String chart = object("batch/v1 Job", "j", "", "spec: {template: " + pod(1) + "}")
                + object("example.com/v1 Dashboard", "d", "", "spec: {password: hunter2}");

        assertThat(Call.of(chart, "fit", "-f", "-", "--from", cluster).exit())
                .as("there is no such namespace")
                .isEqualTo(3);
        assertThat(Call.of(chart, "fit", "-f", "-", "--from", cluster, "--create-namespace")
                        .out())
                .contains("may or may not fit", "Dashboard.example.com/d");
        assertThat(Call.of(chart, "fit", "-f", "-", "--from", cluster, "--create-namespace", "--harmless", "dashboard")
                        .exit())
                .isZero();
        assertThat(OtherKinds.summaryOf(Json.tree(Map.of(
                                "apiVersion",
                                "v1",
                                "kind",
                                "Secret",
                                "stringData",
                                Map.of("password", "hunter2"),
                                "metadata",
                                Map.of("name", "s", "annotations", Map.of("last-applied", "hunter2")))))
                        .toString())
                .doesNotContain("hunter2");
    }

    private static JsonNode namespace(String objects, String name) {
        return Call.of(objects, "usage", "-n", name, "--from", "-", "-o", "json")
                .json()
                .at("/items/0");
    }

    private static JsonNode completions(String objects) {
        return Call.of(objects, "completions", "--from", "-", "-o", "json")
                .json()
                .get("items");
    }

    private static String pod(int cores) {
        return POD.replace("CORES", String.valueOf(cores));
    }

    private static String ownedBy(String kind, String name) {
        return ", ownerReferences: [{apiVersion: " + kind.replace(" ", ", kind: ") + ", name: " + name
                + ", controller: true}]";
    }

    /** The kind follows its apiVersion. */
    private static String object(String kind, String name, String metadata, String body) {
        return "---\n{apiVersion: " + kind.replace(" ", ", kind: ") + ", metadata: {name: " + name + metadata + "}, "
                + body + "}\n";
    }

    /** The recorded events before the first that has all those texts. */
    private static String until(String... texts) {
        return RECORDED.stream()
                .takeWhile(event -> !Stream.of(texts).allMatch(event::contains))
                .collect(Collectors.joining("\n"));
    }

    private static List<String> recorded() {
        try (var events =
                new GZIPInputStream(OperatorsTest.class.getResourceAsStream("/recorded/operators.jsonl.gz"))) {
            return new String(events.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
