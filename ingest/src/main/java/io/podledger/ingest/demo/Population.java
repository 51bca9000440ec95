package io.podledger.ingest.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.Json;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Resources;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What runs in the simulated cluster. */
final class Population {
    private final SimulatedCluster cluster;

    private Population(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    static void populate(SimulatedCluster cluster) {
        new Population(cluster).populate();
    }

    private void populate() {
        nodes();

        namespace("demo-analytics", "analytics");
        quota("demo-analytics", Map.of("requests.cpu", "80", "requests.memory", "320Gi", "pods", "60"));
        cronJob("demo-analytics", "compact", 50);
        schedule("demo-analytics", "sessionize", 60, spark("jar", 2, "8g", 6));
        adHoc("demo-analytics", "explore", 35, spark("py", 4, "12g", 3));

        namespace("demo-ml", "ml");
        quota("demo-ml", Map.of("requests.cpu", "64", "requests.nvidia.com/gpu", "6"));
        ObjectNode training = spark("py", 8, "32g", 2);
        training.withObject("/executor/gpu").put("name", "nvidia.com/gpu").put("quantity", 1);
        adHoc("demo-ml", "train", 70, training);
        deployment("demo-ml", "model-server", 2, "2", "6Gi");

        namespace("demo-shop", "shop");
        quota("demo-shop", Map.of("requests.cpu", "16", "pods", "30"));
        deployment("demo-shop", "storefront", 6, "500m", "768Mi");
        deployment("demo-shop", "checkout", 3, "1", "1Gi");

        autoscalers("demo-shop", "storefront", "checkout");
        namespace("demo-search", "shop");
        quota("demo-search", Map.of("requests.cpu", "24", "requests.memory", "54Gi"));
        steady("demo-search", "indexer", 3, "4", "16Gi");

        namespace("demo-observability", "platform");
        quota("demo-observability", Map.of("requests.cpu", "16", "requests.memory", "96Gi"));
        steady("demo-observability", "prometheus", 2, "2", "12Gi");

        namespace("demo-sandbox", "platform");

        namespace("demo-builds", "platform");
        quota("demo-builds", Map.of("requests.cpu", "10", "requests.storage", "500Gi"));
        crowded("demo-builds");

        namespace("demo-research", "research");
        quota("demo-research", Map.of("requests.cpu", "32"));
        var batch = new SimulatedBatch(cluster, "demo-research");
        batch.jobSet("weather");
        var gpus = new SimulatedQueue(cluster, "demo-research", "gpus");
        cluster.every(45, () -> gpus.submit("tune-" + cluster.suffix(), cluster.random.nextInt(30, 55)));
        batch.waitingPyTorchJob("finetune", "large-jobs");
        cluster.every(80, () -> batch.rayJob("embed-" + cluster.suffix(), 55));
    }

    private void nodes() {
        for (int number = 1; number <= SimulatedPod.NODES + 2; number++) {
            boolean gpu = number > SimulatedPod.NODES;
            ObjectNode node = cluster.object("v1", "Node", "", "node-" + number);
            node.withObject("/metadata/labels")
                    .put("node.kubernetes.io/instance-type", gpu ? "gpu-32" : "general-16")
                    .put("karpenter.sh/capacity-type", gpu || number % 2 == 1 ? "on-demand" : "spot");
            ObjectNode room = node.withObject("/status/allocatable")
                    .put("cpu", gpu ? "32" : "16")
                    .put("memory", gpu ? "192Gi" : "96Gi");
            if (gpu) {
                room.put("nvidia.com/gpu", "3");
            }
            cluster.apply(node);
        }
    }

    private void namespace(String name, String team) {
        ObjectNode namespace = cluster.object("v1", "Namespace", name, name);
        namespace.withObject("/metadata/labels").put("team", team);
        cluster.apply(namespace);
    }

    /** It has no status, so what is used is our own sum. */
    private void quota(String namespace, Map<String, String> hard) {
        ObjectNode quota = cluster.object("v1", "ResourceQuota", namespace, "compute");
        quota.withObject("/spec").set("hard", Json.tree(hard));
        cluster.apply(quota);
    }

    /** Its quota is full, in part of pods that do no work, and a Job waits for it. */
    private void crowded(String namespace) {
        steady(namespace, "runners", 3, "2", "4Gi");
        new SimulatedPod(cluster, namespace, "old-importer", containers("import", "3", "2Gi"))
                .label("team", "shop")
                .create()
                .crashLoop("import");
        ObjectNode job = cluster.object("batch/v1", "Job", namespace, "release-build");
        job.withObject("/spec")
                .put("parallelism", 2)
                .withObject("/template/spec")
                .set("containers", Json.tree(containers("build", "2", "8Gi")));
        job.withObject("/status").put("startTime", cluster.timestamp());
        cluster.apply(job);
        ObjectNode claim = cluster.object("v1", "PersistentVolumeClaim", namespace, "build-cache");
        claim.withObject("/spec")
                .put("storageClassName", "fast")
                .withObject("/resources/requests")
                .put("storage", "200Gi");
        claim.withObject("/status").put("phase", "Bound");
        cluster.apply(claim);
    }

    private void autoscalers(String namespace, String horizontal, String vertical) {
        ObjectNode hpa = cluster.object("autoscaling/v2", "HorizontalPodAutoscaler", namespace, horizontal);
        hpa.putObject("spec")
                .put("minReplicas", 6)
                .put("maxReplicas", 12)
                .putObject("scaleTargetRef")
                .put("kind", "Deployment")
                .put("name", horizontal);
        cluster.apply(hpa);
        ObjectNode vpa = cluster.object("autoscaling.k8s.io/v1", "VerticalPodAutoscaler", namespace, vertical);
        vpa.withObject("/spec/targetRef").put("kind", "Deployment").put("name", vertical);
        vpa.withObject("/spec/updatePolicy").put("updateMode", "Off");
        vpa.withArray("/spec/recommenders").addObject().put("name", VpaFacts.RECOMMENDER);
        cluster.apply(vpa);
    }

    private void cronJob(String namespace, String name, int seconds) {
        cluster.apply(cluster.object("batch/v1", "CronJob", namespace, name));
        cluster.every(seconds, () -> {
            String jobName = name + "-" + cluster.suffix();
            ObjectNode job = cluster.object("batch/v1", "Job", namespace, jobName);
            SimulatedCluster.control(job, "batch/v1", "CronJob", name);
            job.withObject("/status").put("startTime", cluster.timestamp());
            cluster.apply(job);
            SimulatedPod pod = new SimulatedPod(
                            cluster, namespace, jobName + "-" + cluster.suffix(), containers(name, "2", "4Gi"))
                    .controlledBy("batch/v1", "Job", jobName)
                    .create();
            cluster.after(seconds / 3, () -> {
                pod.exit(true);
                job.withArray("/status/conditions")
                        .addObject()
                        .put("type", "Complete")
                        .put("status", "True")
                        .put("lastTransitionTime", cluster.timestamp());
                cluster.apply(job);
            });
            cluster.after(seconds * 2L, () -> {
                cluster.delete(job);
                pod.delete();
            });
        });
    }

    private void schedule(String namespace, String name, int seconds, JsonNode template) {
        ObjectNode schedule =
                cluster.object("sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication", namespace, name);
        schedule.withObject("/spec").set("template", template);
        schedule.withObject("/status").put("scheduleState", "Scheduled");
        cluster.apply(schedule);
        runs(namespace, name, seconds, template, name);
    }

    private void adHoc(String namespace, String name, int seconds, JsonNode spec) {
        runs(namespace, name, seconds, spec, null);
    }

    private void runs(String namespace, String name, int seconds, JsonNode spec, @Nullable String schedule) {
        cluster.every(
                seconds,
                () -> new SimulatedSparkRun(cluster, namespace, name + "-" + cluster.suffix(), spec, schedule)
                        .start(cluster.random.nextInt(seconds / 2, seconds * 3 / 2)));
    }

    private void deployment(String namespace, String name, int least, String cpu, String memory) {
        IntConsumer scale = scalable(namespace, name, cpu, memory);
        cluster.every(60, () -> scale.accept(least + cluster.random.nextInt(least)));
    }

    private void steady(String namespace, String name, int replicas, String cpu, String memory) {
        scalable(namespace, name, cpu, memory).accept(replicas);
    }

    /** Returns what scales the Deployment. */
    private IntConsumer scalable(String namespace, String name, String cpu, String memory) {
        String hash = cluster.suffix();
        ObjectNode deployment = cluster.object("apps/v1", "Deployment", namespace, name);
        deployment.withObject("/spec/selector/matchLabels").put("app", name);
        deployment.withObject("/spec").set("template", SimulatedBatch.template(containers(name, cpu, memory)));
        var pods = new ArrayDeque<SimulatedPod>();
        return wanted -> {
            deployment.withObject("/spec").put("replicas", wanted);
            cluster.apply(deployment);
            while (pods.size() > wanted) {
                pods.remove().delete();
            }
            while (pods.size() < wanted) {
                pods.add(new SimulatedPod(
                                cluster,
                                namespace,
                                name + "-" + hash + "-" + cluster.suffix(),
                                containers(name, cpu, memory))
                        .label("app", name)
                        .label("pod-template-hash", hash)
                        .controlledBy("apps/v1", "ReplicaSet", name + "-" + hash)
                        .create());
            }
        };
    }

    static List<Container> containers(String name, String cpu, String memory) {
        var resources = new Resources(
                Map.of(Resources.CPU, Quantity.parse(cpu), Resources.MEMORY, Quantity.parse(memory)),
                Map.of(Resources.MEMORY, Quantity.parse(memory)));
        return List.of(new Container(name, resources, false));
    }

    private static ObjectNode spark(String suffix, int cores, String memory, int executors) {
        ObjectNode spec = Json.MAPPER.createObjectNode().put("mainApplicationFile", "local:///opt/job." + suffix);
        spec.putObject("driver").put("cores", 1).put("memory", "2g");
        spec.putObject("executor").put("cores", cores).put("memory", memory).put("instances", executors);
        return spec;
    }
}
