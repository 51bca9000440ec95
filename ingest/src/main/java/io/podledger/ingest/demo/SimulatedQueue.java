package io.podledger.ingest.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Resources;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A ClusterQueue of GPUs, and what Kueue and the scheduler do with the Jobs in it: they start in turn, and now and then one is preempted. */
final class SimulatedQueue {
    private static final String KUEUE = "kueue.x-k8s.io/v1beta2";
    private static final String GPU = "nvidia.com/gpu";
    private static final String FLAVOR = "gpu-32";
    private static final int MOST_WAITING = 4;

    private record Queued(ObjectNode job, ObjectNode workload, int seconds) {}

    private final SimulatedCluster cluster;
    private final String namespace;
    private final String name;
    private final Queue<Queued> waiting = new ArrayDeque<>();
    private final List<Container> containers = List.of(new Container(
            "tune",
            new Resources(
                    Map.of(
                            Resources.CPU,
                            Quantity.parse("2"),
                            Resources.MEMORY,
                            Quantity.parse("8Gi"),
                            GPU,
                            Quantity.parse("1")),
                    Map.of(GPU, Quantity.parse("1"))),
            false));
    private boolean busy;

    /** It has room for one Job. */
    SimulatedQueue(SimulatedCluster cluster, String namespace, String name) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.name = name;
        cluster.apply(cluster.object(KUEUE, "ResourceFlavor", "", FLAVOR));
        ObjectNode queue = cluster.object(KUEUE, "ClusterQueue", "", name);
        queue.withObject("/spec").putObject("namespaceSelector");
        ObjectNode group = queue.withArray("/spec/resourceGroups").addObject();
        ObjectNode flavor = group.putArray("flavors").addObject().put("name", FLAVOR);
        new TreeMap<>(Map.of(Resources.CPU, "8", Resources.MEMORY, "32Gi", GPU, "1")).forEach((resource, quota) -> {
            group.withArray("/coveredResources").add(resource);
            flavor.withArray("/resources").addObject().put("name", resource).put("nominalQuota", quota);
        });
        cluster.apply(queue);
        ObjectNode local = cluster.object(KUEUE, "LocalQueue", namespace, name);
        local.withObject("/spec").put("clusterQueue", name);
        cluster.apply(local);
    }

    void submit(String jobName, int seconds) {
        if (waiting.size() >= MOST_WAITING) {
            return;
        }
        ObjectNode job = cluster.object("batch/v1", "Job", namespace, jobName);
        job.withObject("/metadata/labels").put("kueue.x-k8s.io/queue-name", name);
        job.withObject("/spec").put("suspend", true).set("template", SimulatedBatch.template(containers));
        cluster.apply(job);
        ObjectNode workload = cluster.object(KUEUE, "Workload", namespace, "job-" + jobName);
        SimulatedCluster.control(workload, "batch/v1", "Job", jobName);
        workload.withObject("/spec")
                .put("queueName", name)
                .putArray("podSets")
                .addObject()
                .put("name", "main")
                .put("count", 1)
                .set("template", SimulatedBatch.template(containers));
        cluster.apply(workload);
        waiting.add(new Queued(job, workload, seconds));
        admitNext();
    }

    private void admitNext() {
        Queued next = busy ? null : waiting.poll();
        if (next == null) {
            return;
        }
        busy = true;
        ObjectNode assigned = next.workload
                .withObject("/status/admission")
                .put("clusterQueue", name)
                .putArray("podSetAssignments")
                .addObject()
                .put("name", "main")
                .put("count", 1);
        containers.get(0).resources().requests().forEach((resource, quantity) -> {
            assigned.withObject("/flavors").put(resource, FLAVOR);
            assigned.withObject("/resourceUsage").set(resource, Json.tree(quantity));
        });
        Stream.of("QuotaReserved", "Admitted").forEach(condition -> set(next.workload, condition));
        next.job.withObject("/spec").put("suspend", false);
        next.job.withObject("/status").put("startTime", cluster.timestamp());
        cluster.apply(next.job);
        run(next, cluster.random.nextInt(4) == 0);
    }

    private void run(Queued admitted, boolean preempted) {
        String jobName = admitted.job.at("/metadata/name").asText();
        SimulatedPod pod = new SimulatedPod(cluster, namespace, jobName + "-" + cluster.suffix(), containers)
                .controlledBy("batch/v1", "Job", jobName)
                .create();
        cluster.after(preempted ? admitted.seconds / 2 : admitted.seconds, () -> {
            if (preempted) {
                pod.preempt();
                run(admitted, false);
                return;
            }
            pod.exit(true);
            set(admitted.job, "Complete");
            set(admitted.workload, "Finished");
            cluster.after(admitted.seconds, () -> {
                cluster.delete(admitted.job);
                cluster.delete(admitted.workload);
                pod.delete();
            });
            busy = false;
            admitNext();
        });
    }

    private void set(ObjectNode object, String condition) {
        object.withArray("/status/conditions")
                .addObject()
                .put("type", condition)
                .put("status", "True")
                .put("lastTransitionTime", cluster.timestamp());
        cluster.apply(object);
    }
}
