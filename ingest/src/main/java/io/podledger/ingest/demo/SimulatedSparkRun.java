package io.podledger.ingest.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.spark.KubeflowApplicationFacts;
import io.podledger.kinds.spark.SparkFamily;
import io.podledger.kinds.spark.SparkSize;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.facts.PodSpec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SparkApplication, from its creation until its time to live is over, as the operator would run it. */
final class SimulatedSparkRun {
    private static final int TIME_TO_LIVE_SECONDS = 60;

    private final SimulatedCluster cluster;
    private final String namespace;
    private final String name;
    private final ObjectNode json;
    private final SparkSize size;
    private final String sparkId;
    private final List<SimulatedPod> executors = new ArrayList<>();

    SimulatedSparkRun(
            SimulatedCluster cluster, String namespace, String name, JsonNode spec, @Nullable String schedule) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.name = name;
        this.sparkId = "spark-" + cluster.uid().replace("-", "");
        json = cluster.object("sparkoperator.k8s.io/v1beta2", "SparkApplication", namespace, name);
        json.set("spec", spec);
        if (schedule == null) {
            json.withObject("/metadata").put("generateName", name.substring(0, name.lastIndexOf('-') + 1));
        }
        if (schedule != null) {
            json.withObject("/metadata/labels").put("sparkoperator.k8s.io/scheduled-app-name", schedule);
        }
        var facts = (KubeflowApplicationFacts) requireNonNull(
                Kinds.find(json).orElseThrow().read(json, namespace).facts());
        size = SparkFamily.kubeflowSize(requireNonNull(facts.spec()));
    }

    void start(int runSeconds) {
        cluster.apply(json);
        cluster.after(3, () -> {
            json.withObject("/status")
                    .put("submissionID", cluster.uid())
                    .put("submissionAttempts", 1)
                    .put("executionAttempts", 1)
                    .put("lastSubmissionAttemptTime", cluster.timestamp());
            enter("SUBMITTED");
            SimulatedPod driver = pod("driver", size.driver());
            cluster.after(6, this::run);
            cluster.after(6L + runSeconds, () -> finish(driver));
        });
    }

    private void run() {
        json.withObject("/status").put("sparkApplicationId", sparkId);
        enter("RUNNING");
        for (int i = 1; i <= size.executors().initial(); i++) {
            executors.add(pod("exec-" + i, size.executor()));
        }
    }

    private void finish(SimulatedPod driver) {
        boolean well = cluster.random.nextInt(6) > 0;
        executors.forEach(SimulatedPod::delete);
        driver.exit(well);
        json.withObject("/status").put("terminationTime", cluster.timestamp());
        if (!well) {
            json.withObject("/status/applicationState")
                    .put("errorMessage", "driver container failed with ExitCode: 137, Reason: OOMKilled");
        }
        enter(well ? "COMPLETED" : "FAILED");
        cluster.after(TIME_TO_LIVE_SECONDS, () -> {
            cluster.delete(json);
            driver.delete();
        });
    }

    private void enter(String state) {
        json.withObject("/status/applicationState").put("state", state);
        cluster.apply(json);
    }

    private SimulatedPod pod(String suffix, PodSpec spec) {
        return new SimulatedPod(cluster, namespace, name + "-" + suffix, spec.containers())
                .label("sparkoperator.k8s.io/app-name", name)
                .label("spark-app-selector", sparkId)
                .label("spark-role", suffix.equals("driver") ? "driver" : "executor")
                .create();
    }
}
