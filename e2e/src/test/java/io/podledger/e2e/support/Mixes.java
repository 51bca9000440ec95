package io.podledger.e2e.support;

import java.util.Random;
import java.util.SplittableRandom;

/** Seeded quotas, LimitRanges and pods, with values chosen to fall on both sides of each other. */
public final class Mixes {
    private final Random random;

    public Mixes(long seed) {
        // Neighbouring seeds would otherwise begin alike.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    public int upTo(int most) {
        return random.nextInt(most + 1);
    }

    public String quota(String name) {
        String scopes = pick(
                "",
                "",
                "",
                "scopes: [Terminating],",
                "scopes: [NotTerminating],",
                "scopes: [NotBestEffort],",
                "scopes: [BestEffort],",
                "scopes: [CrossNamespacePodAffinity],",
                priority("In, values: [high]"),
                priority("NotIn, values: [high]"),
                priority("Exists"),
                priority("DoesNotExist"));
        String hard = "pods: " + (2 + upTo(8));
        if (!scopes.contains("[BestEffort]")) {
            hard += sometimes(2, ", " + pick("cpu", "requests.cpu") + ": " + pick("1500m", "4", "8", "16"))
                    + sometimes(3, ", " + pick("memory", "requests.memory") + ": " + pick("3.3Gi", "8Gi", "16Gi"))
                    + sometimes(5, ", limits.cpu: " + pick("6", "20"))
                    + sometimes(5, ", limits.memory: " + pick("6Gi", "32Gi"))
                    + sometimes(3, ", requests.example.com/gpu: " + upTo(3))
                    + sometimes(4, ", count/pods: " + (2 + upTo(6)));
        }
        return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: " + name + "}, spec: {" + scopes + " hard: {"
                + hard + "}}}";
    }

    public String limitRange() {
        String container = pick(
                "default: {cpu: 2, memory: 2Gi}, defaultRequest: {cpu: 250m, memory: 256Mi}",
                "default: {cpu: 1, memory: 1.1Gi}",
                "max: {cpu: 2}",
                "min: {cpu: 200m, memory: 128Mi}",
                "default: {cpu: 2}, defaultRequest: {cpu: 1}, maxLimitRequestRatio: {cpu: 4}");
        String pod = sometimes(
                3,
                ", {type: Pod, " + pick("max: {cpu: 5}", "min: {cpu: 300m}", "maxLimitRequestRatio: {cpu: 3}") + "}");
        return "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, " + container
                + "}" + pod + "]}}";
    }

    /** Without an active deadline, which a Deployment may not have. */
    public String spec() {
        return "containers: [" + container("a", "") + sometimes(3, ", " + container("b", "")) + "]"
                + sometimes(
                        4,
                        ", initContainers: [" + container("i", sometimes(2, "restartPolicy: Always, "))
                                + sometimes(2, ", " + container("j", "")) + "]")
                + sometimes(
                        8,
                        ", resources: {"
                                + pick(
                                        "limits: {cpu: 4, memory: 4Gi}",
                                        "requests: {cpu: 2}",
                                        "requests: {cpu: 3, memory: 3Gi}, limits: {cpu: 6}")
                                + "}")
                + sometimes(3, ", priorityClassName: " + pick("high", "low"))
                + sometimes(
                        5,
                        ", affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: k, namespaceSelector: {}}]}}");
    }

    public String deadline() {
        return sometimes(3, ", activeDeadlineSeconds: 3600");
    }

    public static String pod(String name, String spec) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {" + spec + "}}";
    }

    private String container(String name, String more) {
        String requests = "requests: {cpu: " + pick("100m", "500m", "500m", "1") + ", memory: "
                + pick("256Mi", "1.1Gi", "100M") + "}";
        String limits = "limits: {cpu: " + pick("1", "2", "3") + ", memory: " + pick("1.1Gi", "2Gi")
                + sometimes(6, ", example.com/gpu: 1") + "}";
        return "{name: " + name + ", image: i, " + more + "resources: {"
                + pick("", requests, limits, requests + ", " + limits, requests + ", " + limits) + "}}";
    }

    private static String priority(String operator) {
        return "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: " + operator + "}]},";
    }

    private String sometimes(int oneIn, String text) {
        return random.nextInt(oneIn) == 0 ? text : "";
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
