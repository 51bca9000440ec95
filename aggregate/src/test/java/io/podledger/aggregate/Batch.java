package io.podledger.aggregate;

/** Objects of the batch operators for tests. Each is named {@code job}, and asks for two pods of one core. */
public final class Batch {
    public static final String POD = "{spec: {containers: [{name: main, resources: {requests: {cpu: 1}}}]}}";

    private static final String RAY =
            "{headGroupSpec: {template: POD}, workerGroupSpecs: [{groupName: w, replicas: 1, template: POD}]}";

    public static final Kube RAY_CLUSTER = of("ray.io/v1", "RayCluster", RAY);
    public static final Kube RAY_JOB =
            of("ray.io/v1", "RayJob", "{submissionMode: HTTPMode, rayClusterSpec: " + RAY + "}");
    public static final Kube RAY_SERVICE = of("ray.io/v1", "RayService", "{rayClusterConfig: " + RAY + "}");
    public static final Kube JOB_SET = of(
            "jobset.x-k8s.io/v1alpha2",
            "JobSet",
            "{replicatedJobs: [{name: w, replicas: 2, template: {spec: {template: POD}}}]}");
    public static final Kube TRAIN_JOB = of("trainer.kubeflow.org/v1alpha1", "TrainJob", "{runtimeRef: {name: torch}}");
    public static final Kube PYTORCH =
            of("kubeflow.org/v1", "PyTorchJob", "{pytorchReplicaSpecs: {Worker: {replicas: 2, template: POD}}}");
    public static final Kube TENSORFLOW =
            of("kubeflow.org/v1", "TFJob", "{tfReplicaSpecs: {Worker: {replicas: 2, template: POD}}}");
    public static final Kube XGBOOST =
            of("kubeflow.org/v1", "XGBoostJob", "{xgbReplicaSpecs: {Worker: {replicas: 2, template: POD}}}");
    public static final Kube MPI = of(
            "kubeflow.org/v2beta1",
            "MPIJob",
            "{mpiReplicaSpecs: {Launcher: {template: POD}, Worker: {replicas: 1, template: POD}}}");
    public static final Kube VOLCANO =
            of("batch.volcano.sh/v1alpha1", "Job", "{tasks: [{name: w, replicas: 2, template: POD}]}");
    public static final Kube WORKFLOW = of(
            "argoproj.io/v1alpha1",
            "Workflow",
            "{entrypoint: a, templates: [{name: a, container: {resources: {requests: {cpu: 2}}}}]}");
    public static final Kube FLINK = of(
            "flink.apache.org/v1beta1",
            "FlinkDeployment",
            "{jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}}, job: {parallelism: 1}}");
    public static final Kube JOB = of("batch/v1", "Job", "{parallelism: 2, template: POD}");

    private Batch() {}

    private static Kube of(String apiVersion, String kind, String spec) {
        return Kube.of(apiVersion, kind, "job").uid(kind).set("/spec", spec.replace("POD", POD));
    }
}
