package io.podledger.e2e.charts;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A namespace as it stands, and a chart for it. Sizes are such that about half of the charts fit. */
final class SeededChart {
    static final String NODES = """
            {apiVersion: v1, kind: Node, metadata: {name: a, labels: {pool: general, zone: "1"}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: b, labels: {pool: general, zone: "2"}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: c, labels: {pool: gpu, zone: "2"}}, spec: {taints: [{key: gpu, value: a100, effect: NoSchedule}]}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: d, labels: {pool: spot, zone: "3"}}, spec: {taints: [{key: spot, effect: PreferNoSchedule}]}}
            """;

    final String namespace;
    final boolean namespaceIsNew;
    final List<String> existing = new ArrayList<>();
    final List<String> documents = new ArrayList<>();

    private final Random random;
    private final boolean bringsQuota;
    private final boolean bringsClass;

    SeededChart(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        namespace = "chart-" + seed;
        namespaceIsNew = oneIn(8);
        bringsQuota = namespaceIsNew ? !oneIn(4) : oneIn(6);
        bringsClass = oneIn(4);
        if (!namespaceIsNew) {
            existing.add(object("v1", "Namespace", namespace, "", ""));
            IntStream.range(0, random.nextInt(3))
                    .forEach(i -> existing.add(object("v1", "Pod", "old-" + i, "", "spec: " + pod(false, ""))));
            existing.add(quota("given", true));
        }
        addSettings();
        IntStream.rangeClosed(0, random.nextInt(4)).forEach(i -> addWorkload("w" + i));
        IntStream.range(0, random.nextInt(4)).forEach(i -> addOther("o" + i));
        IntStream.range(0, oneIn(2) ? 0 : 1 + random.nextInt(3)).forEach(i -> addHook("h" + i));
    }

    private void addSettings() {
        if (bringsQuota) {
            documents.add(quota("brought", namespaceIsNew || oneIn(6)));
        }
        if (bringsClass) {
            documents.add(object("scheduling.k8s.io/v1", "PriorityClass", namespace, "", "value: 10"));
        }
        if (oneIn(4)) {
            (namespaceIsNew || oneIn(2) ? documents : existing)
                    .add(object(
                            "v1",
                            "LimitRange",
                            "limits",
                            "",
                            "spec: {limits: [{type: Container, defaultRequest: {cpu: %dm, memory: 64Mi}}]}"
                                    .formatted(250 * (1 + random.nextInt(4)))));
        }
    }

    private String quota(String name, boolean countsOthers) {
        String hard = "pods: %d, requests.cpu: %d".formatted(8 + random.nextInt(16), 4 + random.nextInt(12))
                + pick("", "", ", requests.memory: 3Gi")
                + pick("", ", requests.storage: 12Gi", ", persistentvolumeclaims: 3")
                + pick("", "", "", ", count/jobs.batch: 2", ", count/deployments.apps: 1", ", count/pods: 9")
                + (countsOthers
                        ? pick(
                                "",
                                "",
                                ", services: 1",
                                ", services.nodeports: 1, services.loadbalancers: 0",
                                ", secrets: 1")
                        : "");
        return object("v1", "ResourceQuota", name, "", "spec: {hard: {" + hard + "}}");
    }

    private void addWorkload(String name) {
        int replicas = 1 + random.nextInt(3);
        String selected = "selector: {matchLabels: {app: " + name + "}}, ";
        switch (random.nextInt(9)) {
            case 0 ->
                documents.add(object(
                        "apps/v1",
                        "Deployment",
                        name,
                        "",
                        "spec: {replicas: " + replicas + ", " + selected + template(name, "") + "}"));
            case 1 -> {
                documents.add(
                        object("apps/v1", "Deployment", name, "", "spec: {" + selected + template(name, "") + "}"));
                documents.add(object(
                        "autoscaling/v2",
                        "HorizontalPodAutoscaler",
                        name,
                        "",
                        "spec: {minReplicas: %d, maxReplicas: 20, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %s}}"
                                .formatted(2 * replicas, name)));
            }
            case 2 ->
                documents.add(object(
                        "apps/v1",
                        "StatefulSet",
                        name,
                        "",
                        "spec: {podManagementPolicy: Parallel, serviceName: s, replicas: " + replicas + ", " + selected
                                + template(name, "")
                                + pick("", ", volumeClaimTemplates: [{metadata: {name: data}, " + claim() + "}]")
                                + "}"));
            case 3, 4 ->
                documents.add(object(
                        "apps/v1",
                        "DaemonSet",
                        name,
                        "",
                        "spec: {" + selected
                                + template(
                                        name,
                                        pick(
                                                        "",
                                                        ", tolerations: [{operator: Exists}]",
                                                        ", tolerations: [{key: gpu, value: h100}]",
                                                        ", tolerations: [{key: gpu, value: a100, effect: NoSchedule}]")
                                                + pick(
                                                        "",
                                                        "",
                                                        ", nodeSelector: {pool: general}",
                                                        affinity("{key: pool, operator: NotIn, values: [general]}"),
                                                        affinity("{key: zone, operator: Gt, values: ['1']}")))
                                + "}"));
            case 5 ->
                documents.add(object(
                        "apps/v1",
                        "ReplicaSet",
                        name,
                        "",
                        "spec: {replicas: " + replicas + ", " + selected + template(name, "") + "}"));
            case 6 -> documents.add(object("batch/v1", "Job", name, "", job(name, replicas)));
            case 7 ->
                documents.add(object(
                        "batch/v1",
                        "CronJob",
                        name,
                        "",
                        "spec: {schedule: '0 0 29 2 *', jobTemplate: {" + job(name, replicas) + "}}"));
            default -> documents.add(object("v1", "Pod", name, "", "spec: " + pod(false, "")));
        }
    }

    private void addOther(String name) {
        documents.add(
                switch (oneIn(60) ? -1 : random.nextInt(6)) {
                    case -1 -> object("v1", "ReplicationController", name, "", "spec: {" + template(name, "") + "}");
                    case 0, 1 ->
                        object(
                                "v1",
                                "Service",
                                name,
                                "",
                                "spec: {type: " + pick("ClusterIP", "ClusterIP", "NodePort", "LoadBalancer")
                                        + ", ports: [{name: a, port: 80}" + pick("", ", {name: b, port: 81}") + "]}");
                    case 2 -> object("v1", "Secret", name, "", "stringData: {password: hunter2}");
                    case 3 -> object("v1", "PersistentVolumeClaim", name, "", claim());
                    case 4 -> object("policy/v1", "PodDisruptionBudget", name, "", "spec: {maxUnavailable: 1}");
                    default -> object("v1", "ConfigMap", name, "", "data: {a: b}");
                });
    }

    private void addHook(String name) {
        String annotations = "helm.sh/hook: '%s', helm.sh/hook-weight: '%d'%s"
                .formatted(
                        pick(
                                "pre-install",
                                "pre-install, pre-upgrade",
                                "post-install",
                                "post-install,post-upgrade",
                                "test",
                                "pre-delete",
                                "pre-upgrade"),
                        random.nextInt(3) - 1,
                        pick("", ", helm.sh/hook-delete-policy: hook-succeeded"));
        documents.add(
                oneIn(3)
                        ? object("v1", "Pod", name, annotations, "spec: " + pod(false, ", restartPolicy: Never"))
                        : object("batch/v1", "Job", name, annotations, job(name, 1 + random.nextInt(3))));
    }

    private String job(String name, int pods) {
        return "spec: {parallelism: " + pods + ", completions: " + pods + ", "
                + template(name, ", restartPolicy: Never") + "}";
    }

    private String template(String name, String more) {
        return "template: {metadata: {labels: {app: " + name + "}}, spec: " + pod(true, more) + "}";
    }

    /** A quota that is made with the pods may come too late to refuse one that states nothing, so then all do. */
    private String pod(boolean varied, String more) {
        String resources = varied && !bringsQuota && oneIn(10)
                ? ""
                : "requests: {cpu: %dm, memory: %dMi}"
                        .formatted(250 * (1 + random.nextInt(8)), 128 << random.nextInt(3));
        return "{containers: [{name: c, image: i, resources: {" + resources + "}}]"
                + (varied && oneIn(5)
                        ? ", initContainers: [{name: i, image: i, resources: {requests: {cpu: 2, memory: 64Mi}}}]"
                        : "")
                + (varied && bringsClass && oneIn(2) ? ", priorityClassName: " + namespace : "")
                + more + "}";
    }

    private String claim() {
        return "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: " + (1 + random.nextInt(8))
                + "Gi}}}";
    }

    private static String affinity(String term) {
        return ", affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: ["
                + term + "]}]}}}";
    }

    /** In block style at the top, as Helm needs it. */
    private static String object(String apiVersion, String kind, String name, String annotations, String body) {
        return "apiVersion: %s\nkind: %s\nmetadata: {name: %s, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {%s}}\n%s\n"
                .formatted(apiVersion, kind, name, annotations, body);
    }

    private boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
