package io.podledger.ingest.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import io.podledger.model.facts.Container;
import java.util.List;

/** A pod, and the scheduler and kubelet that look after it. */
final class SimulatedPod {
    /** Two more have GPUs. */
    static final int NODES = 12;

    private final SimulatedCluster cluster;
    private final ObjectNode json;
    private boolean over;

    SimulatedPod(SimulatedCluster cluster, String namespace, String name, List<Container> containers) {
        this.cluster = cluster;
        this.json = cluster.object("v1", "Pod", namespace, name);
        json.withObject("/spec").set("containers", Json.tree(containers));
    }

    SimulatedPod label(String key, String value) {
        json.withObject("/metadata/labels").put(key, value);
        return this;
    }

    SimulatedPod controlledBy(String apiVersion, String kind, String name) {
        SimulatedCluster.control(json, apiVersion, kind, name);
        return this;
    }

    /** It is Pending for a few seconds first. */
    SimulatedPod create() {
        cluster.apply(json);
        String node = "node-"
                + (json.findValue("nvidia.com/gpu") == null
                        ? cluster.random.nextInt(NODES) + 1
                        : NODES + cluster.random.nextInt(2) + 1);
        cluster.after(cluster.random.nextInt(1, 5), () -> {
            if (!over) {
                json.withObject("/spec").put("nodeName", node);
                json.withObject("/status").put("phase", "Running").put("startTime", cluster.timestamp());
                json.withArray("/status/conditions")
                        .addObject()
                        .put("type", "Ready")
                        .put("status", "True")
                        .put("lastTransitionTime", cluster.timestamp());
                cluster.apply(json);
            }
        });
        return this;
    }

    void exit(boolean well) {
        over = true;
        json.withObject("/status").put("phase", well ? "Succeeded" : "Failed");
        cluster.apply(json);
    }

    void runOutOfMemory(String container) {
        json.withArray("/status/containerStatuses")
                .addObject()
                .put("name", container)
                .withObject("/state/terminated")
                .put("reason", "OOMKilled")
                .put("exitCode", 137)
                .put("finishedAt", cluster.timestamp());
        exit(false);
    }

    void preempt() {
        json.withArray("/status/conditions")
                .addObject()
                .put("type", "DisruptionTarget")
                .put("status", "True")
                .put("reason", "PreemptionByScheduler")
                .put("lastTransitionTime", cluster.timestamp());
        exit(false);
        delete();
    }

    void crashLoop(String container) {
        json.withArray("/status/containerStatuses")
                .addObject()
                .put("name", container)
                .withObject("/state/waiting")
                .put("reason", "CrashLoopBackOff");
        cluster.apply(json);
    }

    void delete() {
        over = true;
        cluster.delete(json);
    }
}
