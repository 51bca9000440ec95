package io.podledger.e2e.faults;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.podledger.e2e.support.ControlPlane;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** Plays the Ray operator for a few jobs at a time: RayJob {@code t7}, its RayCluster, and the pods {@code t7-0} and {@code t7-1}. */
final class TreeChurn implements AutoCloseable {
    private static final int AT_ONCE = 3;
    private static final int STEPS_TO_THE_END = 6;
    private static final String CRDS = crd("RayJob", "rayjobs") + crd("RayCluster", "rayclusters");

    private final ControlPlane plane;
    private final KubernetesClient cluster;
    private final Random random;
    private final Map<Integer, Deque<Runnable>> toDo = new HashMap<>();
    private int jobs;

    TreeChurn(ControlPlane plane, Random random) {
        this.plane = plane;
        this.cluster = plane.client();
        this.random = random;
        plane.withInput(CRDS, "create", "-f", "-").output();
        plane.withInput(CRDS, "wait", "--for=condition=Established", "-f", "-").output();
        // The books are to find one that has ended, and still has its head.
        life("before").stream().limit(STEPS_TO_THE_END).forEach(Runnable::run);
    }

    /** A step that throws is taken again. Each can be. */
    void step() {
        Deque<Runnable> steps = toDo.compute(
                random.nextInt(AT_ONCE), (slot, left) -> left == null || left.isEmpty() ? life("t" + jobs++) : left);
        steps.element().run();
        steps.remove();
    }

    /** The UIDs of the jobs that have not ended. */
    Set<String> running() {
        return cluster
                .genericKubernetesResources("ray.io/v1", "RayJob")
                .inNamespace(Churn.BATCH)
                .list()
                .getItems()
                .stream()
                .filter(object -> object.get("status") == null)
                .map(object -> object.getMetadata().getUid())
                .collect(Collectors.toSet());
    }

    /** Children go first, so the garbage collector changes nothing while the churn is paused. */
    private Deque<Runnable> life(String name) {
        String pod = "spec: {containers: [{name: c, image: i, resources: {requests: {cpu: %dm}}}]}"
                .formatted(1 + random.nextInt(4000));
        String ray =
                "{headGroupSpec: {template: {%s}}, workerGroupSpecs: [{groupName: w, replicas: 1, template: {%s}}]}"
                        .formatted(pod, pod);
        String job = "spec: {submissionMode: HTTPMode, rayClusterSpec: " + ray + "}";
        var made = new HashMap<String, HasMetadata>();
        return new ArrayDeque<>(List.of(
                () -> made.put("job", apply("ray.io/v1", "RayJob", name, null, job)),
                () -> made.put("cluster", apply("ray.io/v1", "RayCluster", name, made.get("job"), "spec: " + ray)),
                () -> made.put("head", apply("v1", "Pod", name + "-0", made.get("cluster"), pod)),
                () -> made.put("worker", apply("v1", "Pod", name + "-1", made.get("cluster"), pod)),
                () -> cluster.resource(made.get("worker")).delete(),
                () -> apply(
                        "ray.io/v1",
                        "RayJob",
                        name,
                        null,
                        job + "\nstatus: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}"),
                () -> cluster.resource(made.get("head")).delete(),
                () -> cluster.resource(made.get("cluster")).delete(),
                () -> cluster.resource(made.get("job")).delete()));
    }

    private HasMetadata apply(String version, String kind, String name, HasMetadata owner, String rest) {
        String owners = owner == null
                ? ""
                : "{apiVersion: ray.io/v1, kind: %s, name: %s, uid: %s, controller: true}"
                        .formatted(
                                owner.getKind(),
                                owner.getMetadata().getName(),
                                owner.getMetadata().getUid());
        return cluster.resource(
                        "apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %s, ownerReferences: [%s]}\n%s"
                                .formatted(version, kind, name, Churn.BATCH, owners, rest))
                .serverSideApply();
    }

    private static String crd(String kind, String plural) {
        return """
            ---
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.ray.io}, spec: {
             group: ray.io, scope: Namespaced, names: {kind: %s, plural: %s}, versions: [{name: v1, served: true, storage: true,
             schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
            """.formatted(plural, kind, plural);
    }

    @Override
    public void close() {
        plane.withInput(CRDS, "delete", "-f", "-").output();
    }
}
