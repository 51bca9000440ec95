package io.podledger.e2e.batch;

import io.podledger.e2e.support.Tenant;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/**
 * Does to one job what its operator would. Every job has two pods of one core.
 *
 * @param spec with POD for a pod's template, and SUSPEND for whether it is held
 * @param done its status when it has succeeded; null for a kind that runs until it is deleted
 * @param children what the operator makes of it; none if it makes the pods itself
 */
record PlayedOperator(
        String apiVersion, String kind, String plural, String spec, String done, List<PlayedOperator> children) {
    private static final String POD =
            "{spec: {restartPolicy: Never, containers: [{name: main, image: i, resources: {requests: {cpu: '1'}}}]}}";
    private static final String RAY =
            "headGroupSpec: {template: POD}, workerGroupSpecs: [{groupName: w, replicas: 1, template: POD}]";

    /** The real controller makes its pod. */
    private static final PlayedOperator JOB = of("batch/v1 Job jobs", "template: POD", null);

    private static final PlayedOperator RAY_CLUSTER =
            of("ray.io/v1 RayCluster rayclusters", "suspend: SUSPEND, " + RAY, null);
    private static final PlayedOperator JOB_SET = of(
            "jobset.x-k8s.io/v1alpha2 JobSet jobsets",
            "suspend: SUSPEND, replicatedJobs: [{name: w, replicas: 2, template: {spec: {template: POD}}}]",
            condition("Completed"),
            JOB,
            JOB);

    static final PlayedOperator TRAIN_JOB = of(
            "trainer.kubeflow.org/v1alpha1 TrainJob trainjobs",
            "suspend: SUSPEND, runtimeRef: {name: torch}",
            condition("Complete"),
            JOB_SET);
    static final PlayedOperator VOLCANO = of(
            "batch.volcano.sh/v1alpha1 Job jobs",
            "tasks: [{name: w, replicas: 2, template: POD}]",
            "{state: {phase: Completed}}");
    static final PlayedOperator DECLARED = of(
            "example.com/v1 Render renderings", "paused: SUSPEND, workers: {count: 2, template: POD}", "{phase: Done}");
    static final PlayedOperator CRON_WORKFLOW = of(
            "argoproj.io/v1alpha1 CronWorkflow cronworkflows",
            "schedules: ['0 0 * * *'], workflowSpec: {entrypoint: a, templates: [{name: a, container: {image: i, resources: {requests: {cpu: '2'}}}}]}",
            null);

    static final List<PlayedOperator> JOBS = List.of(
            RAY_CLUSTER,
            of(
                    "ray.io/v1 RayJob rayjobs",
                    "suspend: SUSPEND, submissionMode: HTTPMode, rayClusterSpec: {" + RAY + "}",
                    "{jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}",
                    RAY_CLUSTER),
            of(
                    "ray.io/v1 RayService rayservices",
                    "suspend: SUSPEND, rayClusterConfig: {" + RAY + "}",
                    null,
                    RAY_CLUSTER),
            JOB_SET,
            TRAIN_JOB,
            training("v1 PyTorchJob pytorchjobs", "pytorch"),
            training("v1 TFJob tfjobs", "tf"),
            training("v1 XGBoostJob xgboostjobs", "xgb"),
            training("v2beta1 MPIJob mpijobs", "mpi"),
            VOLCANO,
            of(
                    "argoproj.io/v1alpha1 Workflow workflows",
                    "suspend: SUSPEND, entrypoint: a, templates: [{name: a, container: {image: i, resources: {requests: {cpu: '2'}}}}]",
                    "{phase: Succeeded}"),
            of(
                    "flink.apache.org/v1beta1 FlinkDeployment flinkdeployments",
                    "jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}}, job: {parallelism: 1, state: STATE}",
                    "{lifecycleState: STABLE, jobStatus: {state: FINISHED}}"),
            DECLARED);

    private static PlayedOperator of(String type, String spec, String done, PlayedOperator... children) {
        String[] parts = type.split(" ", -1);
        return new PlayedOperator(parts[0], parts[1], parts[2], spec, done, List.of(children));
    }

    private static PlayedOperator training(String type, String framework) {
        return of(
                "kubeflow.org/" + type,
                "runPolicy: {suspend: SUSPEND}, " + framework + "ReplicaSpecs: {Worker: {replicas: 2, template: POD}}",
                condition("Succeeded"));
    }

    private static String condition(String type) {
        return "{conditions: [{type: " + type
                + ", status: 'True', reason: Done, message: done, lastTransitionTime: NOW}]}";
    }

    String group() {
        return apiVersion.substring(0, apiVersion.indexOf('/'));
    }

    String resource() {
        return plural + "." + group();
    }

    String name() {
        return kind.toLowerCase(Locale.ROOT);
    }

    /** With no schema. Argo's have no status subresource. */
    String standInCrd() {
        return """
            ---
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s}, spec: {
             group: %s, scope: Namespaced, names: {kind: %s, plural: %s}, versions: [{name: %s, served: true, storage: true,
             subresources: {%s}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
            """.formatted(
                        resource(),
                        group(),
                        kind,
                        plural,
                        apiVersion.substring(group().length() + 1),
                        hasStatusApart() ? "status: {}" : "");
    }

    String manifest(boolean suspended) {
        return manifest(name(), "labels: {team: ml, app: " + name() + ", kueue.x-k8s.io/queue-name: gpus}", suspended);
    }

    void submit(Tenant ns, boolean suspended) {
        ns.apply(manifest(suspended));
        if (equals(VOLCANO)) {
            setStatus(ns, suspended ? "{state: {phase: Aborted}}" : "{state: {phase: Pending}}");
        }
    }

    /** Makes its children, and theirs. */
    void makeChildren(Tenant ns, String name) {
        for (int i = 0; i < children.size(); i++) {
            PlayedOperator child = children.get(i);
            ns.apply(child.manifest(name + "-" + i, ownerOf(ns, name), false));
            child.makeChildren(ns, name + "-" + i);
        }
    }

    /** Whether Jobs make its pods. */
    boolean runsJobs() {
        return equals(JOB) || children.stream().anyMatch(PlayedOperator::runsJobs);
    }

    /** The first or the second pod. */
    void makePod(Tenant ns, String name, int number) {
        if (children.isEmpty()) {
            ns.apply("{apiVersion: v1, kind: Pod, metadata: {name: %s-pod-%d, %s}, %s"
                    .formatted(name, number, ownerOf(ns, name), POD.substring(1)));
        } else {
            children.get(0).makePod(ns, name + "-0", number);
        }
    }

    /** An operator says that the job is done, and then clears up. */
    void end(Tenant ns) {
        if (done == null) {
            ns.delete(resource() + "/" + name());
            return;
        }
        setStatus(ns, done.replace("NOW", "'" + Instant.now().truncatedTo(ChronoUnit.SECONDS) + "'"));
        for (int i = 0; i < (children.isEmpty() ? 2 : children.size()); i++) {
            ns.delete(
                    children.isEmpty()
                            ? "pod/" + name() + "-pod-" + i
                            : children.get(i).resource() + "/" + name() + "-" + i);
        }
    }

    private boolean hasStatusApart() {
        return !group().equals("argoproj.io");
    }

    private void setStatus(Tenant ns, String status) {
        if (hasStatusApart()) {
            ns.status(resource() + "/" + name(), status);
        } else {
            ns.plane()
                    .kubectl(
                            "patch",
                            "-n",
                            ns.name(),
                            resource() + "/" + name(),
                            "--type=merge",
                            "-p",
                            "status: " + status);
        }
    }

    private String manifest(String name, String metadata, boolean suspended) {
        return "apiVersion: %s\nkind: %s\nmetadata: {name: %s, %s}\nspec: {%s}\n"
                .formatted(
                        apiVersion,
                        kind,
                        name,
                        metadata,
                        spec.replace("POD", POD)
                                .replace("SUSPEND", String.valueOf(suspended))
                                .replace("STATE", suspended ? "suspended" : "running"));
    }

    private String ownerOf(Tenant ns, String name) {
        String uid =
                ns.plane().kubectl("get", "-n", ns.name(), resource() + "/" + name, "-o", "jsonpath={.metadata.uid}");
        return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]"
                .formatted(apiVersion, kind, name, uid);
    }
}
