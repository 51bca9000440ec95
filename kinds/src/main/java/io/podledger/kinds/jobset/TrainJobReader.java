package io.podledger.kinds.jobset;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.util.Set;

/** A TrainJob's pods are those of its runtime. In a cluster the JobSet that is made of the two declares them. */
final class TrainJobReader {
    private static final String CLUSTER_RUNTIME = "ClusterTrainingRuntime";

    static final Set<GroupKind> RUNTIMES = Set.of(
            new GroupKind("trainer.kubeflow.org", CLUSTER_RUNTIME),
            new GroupKind("trainer.kubeflow.org", "TrainingRuntime"));

    /** The name of the container that trains, and of MPI's workers. */
    private static final String NODE = "node";

    private TrainJobReader() {}

    static boolean namesRuntime(JsonNode job, JsonNode runtime) {
        JsonNode named = job.at("/spec/runtimeRef");
        String namespace = job.at("/metadata/namespace").asText();
        return named.path("kind")
                        .asText(CLUSTER_RUNTIME)
                        .equals(runtime.path("kind").asText())
                && named.path("name").equals(runtime.at("/metadata/name"))
                && (namespace.isEmpty()
                        || runtime.at("/metadata/namespace").asText(namespace).equals(namespace));
    }

    static BatchFacts read(Field job) {
        Field spec = job.get("spec");
        Field status = job.get("status");
        return BatchFacts.of(
                        spec,
                        own -> pods(own, job.get(KindSpec.TEMPLATE)),
                        spec.get("suspend").isTrue(),
                        BatchStatus.ofConditions(status.get("conditions"), Set.of("Complete"), Set.of("Failed"))
                                .runningIf(JobSetReader.anyActive(
                                        status.get("jobsStatus").items())))
                .managedAs(spec);
    }

    private static BatchPods pods(Field spec, Field runtime) {
        Field named = spec.get("runtimeRef");
        if (!runtime.isPresent()) {
            return BatchPods.unknown(
                    "its pods are described by " + named.get("kind").fact(CLUSTER_RUNTIME) + " "
                            + named.get("name").require().fact("") + ", which is not at hand");
        }
        Field policy = runtime.at("/spec/mlPolicy");
        return JobSetReader.podsOf(runtime.at("/spec/template/spec"), jobs -> group(jobs, policy, spec.get("trainer")))
                .leavingOut(policy.get("flux").isPresent(), "the init container that installs Flux");
    }

    private static Group group(Field jobs, Field policy, Field trainer) {
        String step = jobs.at("/template/metadata/labels")
                .get("trainer.kubeflow.org/trainjob-ancestor-step")
                .text("");
        boolean trains = step.equals("trainer");
        boolean mpi = policy.get("mpi").isPresent();
        boolean mpiWorkers = mpi && jobs.get("name").text("").equals(NODE);
        boolean launcherIsANode = policy.at("/mpi/runLauncherAsNode").isTrue();
        long each = trains && policy.isPresent()
                ? policy.get("numNodes").count(1)
                : jobs.at("/template/spec/parallelism").count(1);
        if (trainer.get("numNodes").isPresent() && (mpi ? mpiWorkers : trains)) {
            long nodes = trainer.get("numNodes").count(1);
            each = launcherIsANode ? Math.max(1, nodes - 1) : nodes;
        }
        Group pods = JobSetReader.pods(jobs, each);
        // The operator makes one Job of each step, whatever the runtime says.
        pods = step.isEmpty() ? pods : new Group(pods.name(), pods.spec(), each, each);
        return (trains && policy.isPresent()) || (mpiWorkers && launcherIsANode)
                ? pods.with(withNode(pods.spec(), PodSpecReader.resources(trainer.get("resourcesPerNode"))))
                : pods;
    }

    private static PodSpec withNode(PodSpec pod, Resources perNode) {
        return pod.with(
                pod.containers().stream()
                        .map(container -> container.name().equals(NODE)
                                ? container.with(container.resources().overriddenBy(perNode))
                                : container)
                        .toList(),
                pod.initContainers(),
                pod.resources());
    }
}
