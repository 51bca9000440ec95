package io.podledger.e2e.charts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** A real `helm install`, for which this plays the kubelet: a hook ends once all that is due beside it has been made. */
final class HelmInstall implements AutoCloseable {
    /** A key that nothing in a chart takes, whose limit tells one edit of a quota from another. */
    static final String MARK = "count/leases.coordination.k8s.io";

    private final KubernetesClient cluster;
    private final String namespace;
    private final Path log = Shell.directory("helm").resolve("log");
    private final Process helm;

    HelmInstall(ControlPlane plane, String namespace, Path chart) throws IOException {
        this.cluster = plane.client();
        this.namespace = namespace;
        this.helm = new ProcessBuilder(
                        "helm",
                        "install",
                        "release",
                        chart.toString(),
                        "-n",
                        namespace,
                        "--create-namespace",
                        "--disable-openapi-validation",
                        "--kubeconfig",
                        plane.kubeconfig().toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Empty if all of it was admitted. */
    Optional<String> refusal() {
        var refusal = new AtomicReference<String>();
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(100))
                .atMost(Product.PATIENCE)
                .alias(namespace)
                .until(() -> {
                    boolean ended = !helm.isAlive();
                    refusal.set(ended && helm.exitValue() != 0 ? refusedToHelm() : refusedToAController());
                    if (refusal.get() != null) {
                        return true;
                    }
                    // Helm has made all else by the time that it makes a hook's pods, so those are read first.
                    List<Pod> hooks = pods().stream()
                            .filter(pod -> isRunning(pod)
                                    && pod.getMetadata().getName().startsWith("h"))
                            .toList();
                    if ((!ended && hooks.isEmpty()) || !hasAllItsPods()) {
                        return false;
                    }
                    refusal.set(overdrawn());
                    if (refusal.get() == null && !ended) {
                        end(hooks);
                    }
                    return ended || refusal.get() != null;
                });
        return Optional.ofNullable(refusal.get());
    }

    private String refusedToHelm() throws IOException {
        String said = Files.readString(log);
        assertThat(said).contains("forbidden");
        return said;
    }

    private String refusedToAController() {
        return cluster
                .v1()
                .events()
                .inNamespace(namespace)
                .withField("reason", "FailedCreate")
                .list()
                .getItems()
                .stream()
                .map(event -> event.getMessage())
                .filter(message -> message.matches("(?s).*(exceeded quota|failed quota).*")
                        || (message.contains("no PriorityClass")
                                && cluster.scheduling()
                                                .v1()
                                                .priorityClasses()
                                                .withName(namespace)
                                                .get()
                                        == null))
                .findFirst()
                .orElse(null);
    }

    private boolean hasAllItsPods() {
        var wanted = new HashMap<String, Integer>();
        var apps = cluster.apps();
        apps.deployments()
                .inNamespace(namespace)
                .list()
                .getItems()
                .forEach(one ->
                        wanted.put(one.getMetadata().getName(), one.getSpec().getReplicas()));
        apps.statefulSets()
                .inNamespace(namespace)
                .list()
                .getItems()
                .forEach(one ->
                        wanted.put(one.getMetadata().getName(), one.getSpec().getReplicas()));
        apps.replicaSets()
                .inNamespace(namespace)
                .withoutLabel("pod-template-hash")
                .list()
                .getItems()
                .forEach(one ->
                        wanted.put(one.getMetadata().getName(), one.getSpec().getReplicas()));
        apps.daemonSets()
                .inNamespace(namespace)
                .list()
                .getItems()
                .forEach(one -> wanted.put(
                        one.getMetadata().getName(),
                        one.getStatus().getObservedGeneration() == null
                                ? -1
                                : one.getStatus().getDesiredNumberScheduled()));
        cluster.autoscaling()
                .v2()
                .horizontalPodAutoscalers()
                .inNamespace(namespace)
                .list()
                .getItems()
                .forEach(one ->
                        wanted.put(one.getMetadata().getName(), one.getSpec().getMinReplicas()));
        cluster.batch().v1().jobs().inNamespace(namespace).list().getItems().stream()
                .filter(one -> one.getMetadata().getDeletionTimestamp() == null)
                .forEach(one ->
                        wanted.put(one.getMetadata().getName(), one.getSpec().getCompletions()));
        for (CronJob schedule :
                cluster.batch().v1().cronjobs().inNamespace(namespace).list().getItems()) {
            if (wanted.putIfAbsent(schedule.getMetadata().getName(), -1) == null) {
                runOnce(schedule);
            }
        }
        List<Pod> pods = pods();
        return wanted.entrySet().stream()
                .allMatch(one -> one.getValue()
                        == pods.stream()
                                .filter(pod -> one.getKey()
                                        .equals(pod.getMetadata().getLabels().get("app")))
                                .count());
    }

    private void runOnce(CronJob schedule) {
        try {
            cluster.batch()
                    .v1()
                    .jobs()
                    .inNamespace(namespace)
                    .resource(new JobBuilder()
                            .withNewMetadata()
                            .withName(schedule.getMetadata().getName())
                            .endMetadata()
                            .withSpec(schedule.getSpec().getJobTemplate().getSpec())
                            .build())
                    .create();
        } catch (KubernetesClientException e) {
            // As the CronJob's controller would tell it.
            cluster.v1()
                    .events()
                    .inNamespace(namespace)
                    .resource(new EventBuilder()
                            .withNewMetadata()
                            .withGenerateName("run")
                            .endMetadata()
                            .withNewInvolvedObject()
                            .withNamespace(namespace)
                            .endInvolvedObject()
                            .withReason("FailedCreate")
                            .withMessage(e.getStatus().getMessage())
                            .build())
                    .create();
        }
    }

    /** A quota of the chart's own refuses nothing until it has been summed, and may be overdrawn by then. */
    private String overdrawn() {
        return recounted(cluster, namespace).stream()
                .flatMap(quota -> quota.getStatus().getUsed().entrySet().stream()
                        .filter(used -> used.getValue()
                                        .compareTo(quota.getStatus().getHard().get(used.getKey()))
                                > 0)
                        .map(used -> quota.getMetadata().getName() + " is overdrawn: " + used))
                .findFirst()
                .orElse(null);
    }

    /** Helm is held until the quotas have the room back. */
    private void end(List<Pod> hooks) {
        signal("STOP");
        hooks.forEach(pod -> cluster.pods()
                .resource(pod)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"status\":{\"phase\":\"Succeeded\"}}"));
        recounted(cluster, namespace);
        signal("CONT");
    }

    /** An edit has the controller sum a quota again. */
    static List<ResourceQuota> recounted(KubernetesClient cluster, String namespace) {
        var quotas = cluster.resourceQuotas().inNamespace(namespace);
        var mark = new AtomicLong();
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Product.PATIENCE)
                .until(
                        () -> {
                            long running = cluster.pods().inNamespace(namespace).list().getItems().stream()
                                    .filter(HelmInstall::isRunning)
                                    .count();
                            List<ResourceQuota> found = quotas.list().getItems();
                            boolean summed = found.stream()
                                    .allMatch(quota -> quota.getStatus() != null
                                            && String.valueOf(quota.getStatus()
                                                            .getHard()
                                                            .get(MARK))
                                                    .equals(String.valueOf(mark.get())));
                            if (summed
                                    && found.stream()
                                            .allMatch(quota -> quota.getStatus()
                                                            .getUsed()
                                                            .get("pods")
                                                            .getNumericalAmount()
                                                            .longValue()
                                                    == running)) {
                                return found;
                            } else if (summed || mark.get() == 0) {
                                mark.set(System.nanoTime() / 1000 * 10 + 1);
                                found.forEach(quota -> quotas.withName(
                                                quota.getMetadata().getName())
                                        .patch(
                                                PatchContext.of(PatchType.JSON_MERGE),
                                                "{\"spec\":{\"hard\":{\"" + MARK + "\":\"" + mark + "\"}}}"));
                            }
                            return null;
                        },
                        Objects::nonNull);
    }

    private List<Pod> pods() {
        return cluster.pods().inNamespace(namespace).list().getItems();
    }

    private static boolean isRunning(Pod pod) {
        return !pod.getStatus().getPhase().equals("Succeeded");
    }

    private void signal(String name) {
        Shell.run("", List.of("sh", "-c", "kill -" + name + " " + helm.pid())).output();
    }

    @Override
    public void close() {
        helm.destroyForcibly();
    }
}
