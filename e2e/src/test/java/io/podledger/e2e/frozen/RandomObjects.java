package io.podledger.e2e.frozen;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Json;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.yaml.snakeyaml.Yaml;

/** Makes up objects of every kind that moves a figure, with few names, so that they meet. */
final class RandomObjects {
    static final List<String> NAMESPACES = List.of("ns0", "ns1", "ns2");

    private static final String SPARK = "sparkoperator.k8s.io";

    private final Random random;
    private final Yaml yaml = new Yaml();

    private record Life(int number, Instant created) {}

    /** By namespace and name. No UID is used twice. */
    private final Map<String, Life> lives = new HashMap<>();

    private int born;
    private Instant clock;

    RandomObjects(Random random) {
        this.random = random;
    }

    /** The same kind and name mostly come with the same UID. */
    KubeObject next(Instant now) {
        clock = now;
        int n = random.nextInt(3);
        KubeObject object = switch (random.nextInt(16)) {
            case 0 -> object("v1", "Namespace", NAMESPACES.get(n), "labels: {" + team() + "}", "");
            case 1, 2, 3 -> kubeflow("spark" + n);
            case 4 -> apache("apache" + n);
            case 5 -> job("job" + n, now);
            case 6 -> quota("quota" + n);
            case 7 -> other();
            default -> pod(random.nextInt(9), now);
        };
        return random.nextInt(30) == 0 ? object.stub(new Problem("spec", pick("is missing", "is too large"))) : object;
    }

    /** One of so many that a sweep takes several events, and their devices are more than a namespace may have. */
    KubeObject crowd(int n) {
        return read(
                "{apiVersion: v1, kind: Pod, metadata: {name: crowd%d, namespace: ns0}, spec: {containers: [{name: main, resources: {limits: {%s}}}]}}"
                        .formatted(n, n < 70 ? "example.com/device" + n + ": 1" : ""));
    }

    private KubeObject pod(int n, Instant now) {
        String owner = switch (n) {
            case 0, 1, 2 ->
                SPARK + "/app-name: spark" + random.nextInt(3) + ", spark-app-selector: id" + random.nextInt(2)
                        + pick("", "", ", " + SPARK + "/scheduled-app-name: nightly");
            case 3 -> "spark.operator/spark-app-name: apache0";
            case 4, 5 -> "spark-app-selector: submitted, spark-role: " + (n == 4 ? "driver" : "executor");
            default -> "pod-template-hash: h";
        };
        String metadata = "labels: {" + owner + ", " + team() + "}"
                + (n == 6
                        ? ownedBy("batch/v1", "Job", "job0")
                        : n == 7 ? ownedBy("apps/v1", "ReplicaSet", "web-h") : "")
                + (random.nextInt(5) == 0
                        ? ", deletionGracePeriodSeconds: 5, deletionTimestamp: '"
                                + now.plusSeconds(random.nextInt(20) - 8).truncatedTo(ChronoUnit.SECONDS) + "'"
                        : "");
        return object(
                "v1",
                "Pod",
                "pod" + n,
                metadata,
                "spec: {%s%s%scontainers: [{name: main, resources: %s}]}, status: {phase: %s}"
                        .formatted(
                                pick("", "nodeName: node, "),
                                pick("", "", "priorityClassName: high, "),
                                pick("", "", "", "schedulerName: yunikorn, "),
                                pick(
                                        "{requests: {cpu: 1, memory: 1Gi}}",
                                        "{requests: {cpu: 1, memory: 1Gi}}",
                                        "{requests: {cpu: 250m, memory: 1.1Gi}}",
                                        "{limits: {cpu: 4, nvidia.com/gpu: 1}}",
                                        "{}"),
                                pick("Pending", "Running", "Running", "Running", "Succeeded", "Failed")));
    }

    private KubeObject kubeflow(String name) {
        int attempts = random.nextInt(3);
        return object(
                SPARK + "/v1beta2",
                "SparkApplication",
                name,
                "generation: " + pick("1", "1", "2") + ", labels: {" + team() + "}"
                        + pick("", "", ownedBy(SPARK + "/v1beta2", "ScheduledSparkApplication", "nightly")),
                "spec: {%s}, status: {applicationState: {state: %s}, submissionID: s%d, submissionAttempts: %d, executionAttempts: %d}"
                        .formatted(
                                pick(
                                        "executor: {instances: 2}",
                                        "executor: {instances: 2}",
                                        "executor: {instances: 4, priorityClassName: high}",
                                        "dynamicAllocation: {enabled: true, minExecutors: 1, initialExecutors: 3}",
                                        "executor: {memory: 1Gi}",
                                        "suspend: true"),
                                pick("NEW", "SUBMITTED", "RUNNING", "RUNNING", "INVALIDATING", "COMPLETED", "FAILED"),
                                attempts,
                                attempts,
                                attempts));
    }

    private KubeObject apache(String name) {
        return object(
                "spark.apache.org/v1",
                "SparkApplication",
                name,
                "labels: {" + team() + "}",
                "spec: {sparkConf: {spark.executor.instances: '2'}}, status: {currentState: {currentStateSummary: %s}}"
                        .formatted(pick("Submitted", "RunningHealthy", "Succeeded", "Failed", "ResourceReleased")));
    }

    private KubeObject job(String name, Instant now) {
        return object(
                "batch/v1",
                "Job",
                name,
                "labels: {" + team() + "}" + pick("", ownedBy("batch/v1", "CronJob", "hourly")),
                "spec: {template: {spec: {containers: [{name: main}]}}}, status: {%s}"
                        .formatted(pick(
                                "",
                                "",
                                "conditions: [{type: %s, status: 'True', lastTransitionTime: '%s'}]"
                                        .formatted(pick("Complete", "Failed"), now.truncatedTo(ChronoUnit.SECONDS)))));
    }

    private KubeObject quota(String name) {
        return object(
                "v1",
                "ResourceQuota",
                name,
                "labels: {}",
                "spec: {hard: {%s}%s}, status: {used: {%s}}"
                        .formatted(
                                pick("cpu: 10, memory: 20Gi", "cpu: 10, memory: 20Gi", "pods: 5, count/pods: 9"),
                                pick(
                                        "",
                                        "",
                                        ", scopes: [NotBestEffort]",
                                        ", scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}"),
                                pick("", "cpu: 2", "cpu: 3, pods: 2", "services: 1")));
    }

    private KubeObject other() {
        return switch (random.nextInt(5)) {
            case 0 ->
                object(
                        "apps/v1",
                        "Deployment",
                        "web",
                        "labels: {" + team() + "}",
                        "spec: {replicas: " + random.nextInt(3) + ", template: {spec: {containers: [{name: main}]}}}");
            case 1 ->
                object(
                        SPARK + "/v1beta2",
                        "ScheduledSparkApplication",
                        "nightly",
                        "labels: {" + team() + "}",
                        "spec: {suspend: " + pick("false", "false", "true")
                                + ", template: {executor: {instances: 3}}}");
            case 2 -> object("batch/v1", "CronJob", "hourly", "labels: {}", "spec: {}");
            case 3 ->
                object(
                        "bkbcs.tencent.com/v2",
                        "Application",
                        "bcs",
                        "generation: " + pick("1", "2"),
                        "spec: {Status: " + pick("Running", "Finish", "Error") + "}");
            default ->
                object(
                        "bkbcs.tencent.com/v2",
                        "TaskGroup",
                        "group",
                        "labels: {}",
                        "spec: {AppID: bcs, Status: " + pick("Staging", "Running", "Finish")
                                + ", LaunchResource: {Cpus: 0.5, Mem: 64}}");
        };
    }

    private KubeObject object(String apiVersion, String kind, String name, String metadata, String rest) {
        String namespace = kind.equals("Namespace") ? name : pick("ns0", "ns0", "ns0", "ns0", "ns1", "ns1", "ns2");
        Life life = lives.compute(
                namespace + "/" + name,
                (same, last) -> last == null || random.nextInt(12) == 0
                        ? new Life(born++, clock.truncatedTo(ChronoUnit.SECONDS))
                        : last);
        return read(
                "{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s, uid: %s-%d, creationTimestamp: '%s', %s}, %s}"
                        .formatted(apiVersion, kind, name, namespace, name, life.number, life.created, metadata, rest));
    }

    void forget(KubeObject gone) {
        lives.remove(gone.meta().namespace() + "/" + gone.meta().name());
    }

    private KubeObject read(String text) {
        JsonNode json = Json.MAPPER.valueToTree(yaml.load(text));
        return Kinds.find(json).orElseThrow().read(json, "default");
    }

    private static String ownedBy(String apiVersion, String kind, String name) {
        return ", ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}]"
                .formatted(apiVersion, kind, name);
    }

    private String team() {
        return pick("", "", "", "team: red", "team: blue");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
