package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import java.time.Instant;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** From the metrics API, through the recommender, and back to a VPA. */
@MostlyWaits
class AutoscalersIT {
    private static final String VPA = """
            {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: %s},
             spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, recommenders: [{name: %s}]}}""";
    private static final String DEPLOYMENT = """
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}},
             template: {metadata: {labels: {app: web}}, spec: {containers: [{name: %s, image: i, resources: {requests: {cpu: '2', memory: 2Gi}}}]}},
             strategy: {type: Recreate}}}""";
    private static final String HPA = """
            {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
             spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}}""";

    private final ControlPlane plane = ControlPlane.get();
    private final Tenant ns = plane.namespace("scaled");
    private final String common =
            " --namespaces scaled --kubeconfig " + plane.kubeconfig() + " " + TestKafka.flags("scaled.");

    @Test
    void shouldMeasureRecommendAndWriteBack() {
        ns.apply(DEPLOYMENT.formatted("main"));
        String up = "up --metrics autoscaled --metrics-interval 1s" + common + " --data-dir ";
        JsonNode before;
        try (var first = Product.start(up + Shell.directory("data"))) {
            collectsOnlyWhileThereIsAnAutoscaler(first);
            try (var writeback = Product.start("writeback --write-interval 1s --dry-run" + common)) {
                ns.apply(VPA.formatted("ours", "podledger"));
                ns.apply(VPA.formatted("theirs", "default"));
                eventually(() -> assertThat(writeback.log())
                        .contains("would patch status scaled/ours", "would create checkpoint scaled/ours-main"));
                assertThat(get("vpa,vpacheckpoint", "{.items[*].status}")).isEmpty();
            }
            writesBackOnlyWhatChanges();
            assertThat(first.get(ns.path() + "/autoscalers/vpa/theirs").at("/pods/0/vpa/lost"))
                    .hasSize(1);
            assertThat(first.get(ns.path() + "/autoscalers").get("items")).hasSize(3);
            assertThat(Product.run("recommend --all -o wide --server " + first.url())
                            .output())
                    .containsPattern("web +Deployment +server +2 +2 +1.168 +1.664 ");
            assertThat(TestKafka.read(TestKafka.brokers(), "scaled.samples")).isNotEmpty();
            assertThat(TestKafka.read(TestKafka.brokers(), "scaled.recommendations"))
                    .isNotEmpty();
            String patch = Product.run("recommend Deployment/web -o patch --server " + first.url())
                    .output();
            assertThat(plane.kubectl(
                            "patch",
                            "-n",
                            ns.name(),
                            "deployment/web",
                            "--dry-run=server",
                            "-p",
                            patch,
                            "-o",
                            "jsonpath={.spec.template.spec.containers[*]['image', 'resources.requests.cpu']}"))
                    .isEqualTo("i 1168m");
            before = first.get(ns.path() + "/recommendations").get("items");
        }
        try (var emptied = Product.start(up + Shell.directory("data"))) {
            assertThat(emptied.get("/v1/recommendations").get("items"))
                    .isNotEmpty()
                    .isEqualTo(before);
        }
    }

    private void collectsOnlyWhileThereIsAnAutoscaler(Product up) {
        ns.apply(HPA);
        eventually(() -> assertThat(
                        up.get("/v1/status").at("/clusters/0/metrics/state").asText())
                .isEqualTo("absent"));
        plane.install("src/test/resources/pod-metrics.yaml");
        sample("main", "500m");
        up.awaitCores(ns.path(), "measured", 1);
        assertThat(up.get(ns.path() + "/pods").findValues("measured")).hasSize(2);
        String metrics = ns.path() + "/autoscalers/hpa/web/metrics/";
        assertThat(up.get(metrics + "memory").get("utilization").asLong()).isEqualTo(25);
        assertThat(up.request(metrics + "gpu").status()).isEqualTo(400);
        assertThat(up.request(metrics.replace("web", "nope") + "cpu").status()).isEqualTo(404);

        ns.delete("hpa/web");
        eventually(() -> assertThat(up.get(ns.path()).has("measured")).isFalse());
        ns.apply(HPA);
        up.awaitCores(ns.path() + "/applications/Deployment/web", "measured", 1);
    }

    private void writesBackOnlyWhatChanges() {
        String target = "{.status.recommendation.containerRecommendations[*]['containerName', 'target']}";
        try (var writeback = Product.start("writeback --write-interval 1s" + common)) {
            assertThat(get("vpa", "{.items[*].metadata.name}")).isEqualTo("ours theirs");
            eventually(() ->
                    assertThat(get("vpa/ours", target)).isEqualTo("main {\"cpu\":\"587m\",\"memory\":\"628694953\"}"));
            eventually(() -> assertThat(get("vpacheckpoint", "{.items[*].status['version', 'totalSamplesCount']}"))
                    .isEqualTo("v3 2"));
            awaitRounds(writeback, 1);
            double writes = writeback.metric("podledger_writeback_writes_total");
            awaitRounds(writeback, 3);
            assertThat(writeback.metric("podledger_writeback_writes_total"))
                    .isEqualTo(writes)
                    .isEqualTo(2);

            ns.apply(DEPLOYMENT.formatted("server"));
            sample("server", "1");
            eventually(() -> assertThat(get("vpa/ours", target))
                    .isEqualTo("server {\"cpu\":\"1168m\",\"memory\":\"628694953\"}"));
            eventually(() -> assertThat(get("vpacheckpoint", "{.items[*].metadata.name}"))
                    .isEqualTo("ours-server"));
            assertThat(get("vpa/theirs", "{.status}")).isEmpty();
            assertThat(writeback.log()).doesNotContain("WARN");
        }
    }

    private static void awaitRounds(Product writeback, int more) {
        double rounds = writeback.metric("podledger_writeback_rounds_total");
        eventually(() ->
                assertThat(writeback.metric("podledger_writeback_rounds_total")).isGreaterThanOrEqualTo(rounds + more));
    }

    /** Plays the kubelet and the metrics server for the Deployment's two pods. */
    private void sample(String container, String cpu) {
        eventually(() ->
                assertThat(get("pods", "{.items[*].spec.containers[0].name}")).isEqualTo(container + " " + container));
        var samples = new StringJoiner("\n---\n", "---\n", "");
        for (String pod : get("pods", "{.items[*].metadata.name}").split(" ", -1)) {
            ns.status("pod/" + pod, "{phase: Running}");
            samples.add(
                    "{apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, metadata: {name: %s}, timestamp: '%s', window: 15s, containers: [{name: %s, usage: {cpu: '%s', memory: 512Mi}}]}"
                            .formatted(pod, Instant.now(), container, cpu));
        }
        ns.apply(samples.toString());
    }

    private String get(String what, String path) {
        return plane.kubectl("get", "-n", ns.name(), what, "-o", "jsonpath=" + path)
                .strip();
    }
}
