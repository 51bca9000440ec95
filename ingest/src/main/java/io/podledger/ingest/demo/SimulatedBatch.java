package io.podledger.ingest.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import io.podledger.model.facts.Container;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Jobs of operators other than Spark's, and what those operators do with them. */
final class SimulatedBatch {
    private static final String RAY = "ray.io/v1";
    private static final String JOB_SET = "jobset.x-k8s.io/v1alpha2";

    private final SimulatedCluster cluster;
    private final String namespace;

    SimulatedBatch(SimulatedCluster cluster, String namespace) {
        this.cluster = cluster;
        this.namespace = namespace;
    }

    /** A head and two workers, for so many seconds. Now and then a worker runs out of memory. */
    void rayJob(String name, int seconds) {
        List<Container> containers = Population.containers("ray", "2", "8Gi");
        ObjectNode job = cluster.object(RAY, "RayJob", namespace, name);
        ObjectNode spec =
                job.withObject("/spec").put("submissionMode", "HTTPMode").withObject("/rayClusterSpec");
        spec.withObject("/headGroupSpec").set("template", template(containers));
        spec.withArray("/workerGroupSpecs")
                .addObject()
                .put("groupName", "cpu")
                .put("replicas", 2)
                .set("template", template(containers));
        job.withObject("/status").put("jobDeploymentStatus", "Running").put("startTime", cluster.timestamp());
        cluster.apply(job);

        String clusterName = name + "-" + cluster.suffix();
        ObjectNode child =
                cluster.object(RAY, "RayCluster", namespace, clusterName).set("spec", spec);
        SimulatedCluster.control(child, RAY, "RayJob", name);
        child.withObject("/status").put("state", "ready");
        cluster.apply(child);
        List<SimulatedPod> pods = Stream.of("head", "worker-0", "worker-1")
                .map(role -> new SimulatedPod(cluster, namespace, clusterName + "-" + role, containers)
                        .controlledBy(RAY, "RayCluster", clusterName)
                        .create())
                .toList();

        boolean well = cluster.random.nextInt(4) > 0;
        cluster.after(seconds, () -> {
            if (!well) {
                pods.get(2).runOutOfMemory("ray");
            }
            job.withObject("/status")
                    .put("jobDeploymentStatus", well ? "Complete" : "Failed")
                    .put("jobStatus", well ? "SUCCEEDED" : "FAILED")
                    .put("endTime", cluster.timestamp());
            cluster.apply(job);
            cluster.delete(child);
            pods.forEach(SimulatedPod::delete);
        });
        cluster.after(seconds * 2L, () -> cluster.delete(job));
    }

    /** Two Jobs of one pod each, which never end. */
    void jobSet(String name) {
        List<Container> containers = Population.containers("simulate", "4", "8Gi");
        ObjectNode set = cluster.object(JOB_SET, "JobSet", namespace, name);
        set.withArray("/spec/replicatedJobs")
                .addObject()
                .put("name", "shard")
                .put("replicas", 2)
                .withObject("/template/spec")
                .set("template", template(containers));
        set.withArray("/status/replicatedJobsStatus")
                .addObject()
                .put("name", "shard")
                .put("active", 2);
        cluster.apply(set);
        for (String jobName : List.of(name + "-shard-0", name + "-shard-1")) {
            ObjectNode job = cluster.object("batch/v1", "Job", namespace, jobName);
            SimulatedCluster.control(job, JOB_SET, "JobSet", name);
            job.withObject("/status").put("startTime", cluster.timestamp());
            cluster.apply(job);
            new SimulatedPod(cluster, namespace, jobName + "-" + cluster.suffix(), containers)
                    .controlledBy("batch/v1", "Job", jobName)
                    .create();
        }
    }

    /** Kueue holds it, since it is larger than the quota. */
    void waitingPyTorchJob(String name, String queue) {
        ObjectNode job = cluster.object("kubeflow.org/v1", "PyTorchJob", namespace, name);
        job.withObject("/metadata/labels").put("kueue.x-k8s.io/queue-name", queue);
        job.withObject("/spec/runPolicy").put("suspend", true);
        job.withObject("/spec/pytorchReplicaSpecs/Worker")
                .put("replicas", 4)
                .set("template", template(Population.containers("pytorch", "8", "32Gi")));
        cluster.apply(job);
    }

    static JsonNode template(List<Container> containers) {
        return Json.tree(Map.of("spec", Map.of("containers", containers)));
    }
}
