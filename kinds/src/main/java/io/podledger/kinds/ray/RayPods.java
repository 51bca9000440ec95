package io.podledger.kinds.ray;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The pods that KubeRay makes. */
final class RayPods {
    private static final Resources AUTOSCALER = Resources.of("500m", "512Mi", "500m", "512Mi");
    private static final Resources SUBMITTER = Resources.of("500m", "200Mi", "1", "1Gi");
    private static final String SUBMITTER_NAME = "ray-job-submitter";

    /** A setting of the operator decides whether workers get it, and Kueue does not count it. */
    private static final Resources WAIT_FOR_HEAD = Resources.of("200m", "256Mi", "200m", "256Mi");

    private RayPods() {}

    /**
     * The head, and then each group of workers.
     *
     * @param copied the spec is the template of a cluster that runs, whose autoscaler edits only the copy
     */
    static BatchPods ofCluster(Field spec, boolean copied) {
        boolean scales = spec.get("enableInTreeAutoscaling").isTrue();
        spec.get("headGroupSpec").passOver("resources", "replicas");
        Group head = Group.of("head", spec.get("headGroupSpec").get("template"), 1);
        if (scales) {
            head = head.withSidecar(
                    "autoscaler",
                    requireNonNullElse(
                            spec.at("/autoscalerOptions/resources").ifPresent(PodSpecReader::resources), AUTOSCALER));
        }
        List<Group> workers = spec.get("workerGroupSpecs").list(group -> workers(group, scales && copied));
        return BatchPods.of(Stream.concat(Stream.of(head), workers.stream())
                        .map(group -> withCollector(group, spec))
                        .toList())
                .leavingOut(scales && !workers.isEmpty(), "the workers that its autoscaler adds, up to maxReplicas")
                .leavingOut(
                        workers.stream().anyMatch(group -> group.isSmallerThan(WAIT_FOR_HEAD)),
                        "the init container of 200m and 256Mi that KubeRay gives workers by default");
    }

    static BatchPods ofJob(Field spec, boolean running) {
        // With a selector it runs on a cluster that is there already.
        BatchPods cluster = spec.get("clusterSelector").json().isEmpty()
                ? ofCluster(spec.get("rayClusterSpec").require(), running)
                : BatchPods.of(List.of())
                        .leavingOut(true, "the RayCluster that it selects, which is counted by itself");
        var groups = new ArrayList<>(cluster.groups());
        Field mode = spec.get("submissionMode");
        switch (mode.text("K8sJobMode")) {
            case "K8sJobMode" ->
                groups.add(
                        spec.get("submitterPodTemplate").isPresent()
                                ? Group.of("submitter", spec.get("submitterPodTemplate"), 1)
                                : new Group("submitter", PodSpec.EMPTY, 1, 1).withSidecar(SUBMITTER_NAME, SUBMITTER));
            case "SidecarMode" -> {
                if (!groups.isEmpty()) {
                    groups.set(0, groups.get(0).withSidecar(SUBMITTER_NAME, SUBMITTER));
                }
            }
            case "HTTPMode", "InteractiveMode" -> {}
            default -> throw mode.problem("expected K8sJobMode, SidecarMode, HTTPMode or InteractiveMode");
        }
        return cluster.unknown() == null ? cluster.with(List.copyOf(groups)) : cluster;
    }

    private static Group workers(Field group, boolean mayShrink) {
        group.passOver("resources");
        long least = group.get("minReplicas").count(0);
        long wanted = group.get("replicas").count(0);
        long replicas = wanted < least
                ? least
                : Math.min(wanted, group.get("maxReplicas").count(Integer.MAX_VALUE));
        long hosts = group.get("suspend").isTrue() ? 0 : group.get("numOfHosts").count(1);
        Group pods = Group.of(group.get("groupName").fact("workers"), group.get("template"), replicas * hosts);
        return mayShrink ? pods.needing(least * hosts) : pods;
    }

    private static Group withCollector(Group group, Field cluster) {
        Field collector = cluster.at("/historyServerOptions/collectorOptions");
        return collector.isPresent()
                ? group.withSidecar("collector", PodSpecReader.resources(collector.get("resources")))
                : group;
    }
}
