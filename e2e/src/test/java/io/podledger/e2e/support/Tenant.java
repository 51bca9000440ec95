package io.podledger.e2e.support;

/** A namespace on the control plane, used through kubectl. */
public record Tenant(ControlPlane plane, String name) {
    public static final String KUBEFLOW = "sparkapplications.sparkoperator.k8s.io";

    public void apply(String yaml) {
        plane.withInput(yaml, "apply", "-n", name, "-f", "-").output();
    }

    public void pod(String pod, Object cores, String labels) {
        apply(
                "{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {%s}}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: '%s'}}}]}}"
                        .formatted(pod, labels, cores));
    }

    public void spark(String application, String spec) {
        apply("{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {name: %s}, spec: {%s}}"
                .formatted(application, spec));
    }

    public void sparkState(String application, String state) {
        status(
                KUBEFLOW + "/" + application,
                "{submissionID: s1, submissionAttempts: 1, executionAttempts: 1, sparkApplicationId: spark-1, applicationState: {state: "
                        + state + "}}");
    }

    public void status(String object, String status) {
        plane.kubectl("patch", "-n", name, object, "--subresource=status", "--type=merge", "-p", "status: " + status);
    }

    public void delete(String object) {
        plane.kubectl("delete", "-n", name, object);
    }

    public String path() {
        return "/v1/namespaces/" + name;
    }
}
