package io.podledger.e2e.support;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Seeded claims, and pods that admission adds to. */
public final class ClaimMixes {
    public static final String CLASSES = """
        {apiVersion: v1, kind: List, items: [
         {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/x, metadata: {name: gold}},
         {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/x, metadata: {name: usual, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}},
         {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: kata, metadata: {name: kata}, overhead: {podFixed: {cpu: 250m}}},
         {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 5, globalDefault: true, metadata: {name: usual}}]}
        """;

    private static final List<String> KEYS = List.of(
            "requests.storage",
            "persistentvolumeclaims",
            "count/persistentvolumeclaims",
            "gold.storageclass.storage.k8s.io/requests.storage",
            "usual.storageclass.storage.k8s.io/requests.storage",
            "usual.storageclass.storage.k8s.io/persistentvolumeclaims",
            "gpu.deviceclass.resource.k8s.io/devices",
            "nic.deviceclass.resource.k8s.io/devices",
            "count/resourceclaims.resource.k8s.io",
            "count/jobs.batch",
            "requests.cpu");

    private final Random random;

    public ClaimMixes(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    /** With room for anything. One is of all keys, and one of the default priority. */
    public static List<String> quotas() {
        String quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: %s}, spec: {%s hard: {%s}}}";
        return List.of(
                quota.formatted(
                        "all", "", KEYS.stream().map(key -> key + ": 1P").collect(Collectors.joining(", "))),
                quota.formatted(
                        "fast",
                        "scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [fast]}]},",
                        "requests.storage: 1P"),
                quota.formatted(
                        "usual",
                        "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [usual]}]},",
                        "pods: 999"));
    }

    public String object(String name) {
        String metadata = "metadata: {name: " + name + "}";
        return switch (random.nextInt(7)) {
            case 0, 1, 2 ->
                "{apiVersion: v1, kind: PersistentVolumeClaim, %s, spec: {%s %s accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}"
                        .formatted(
                                metadata,
                                pick("", "storageClassName: gold,", "storageClassName: '',"),
                                pick("", "", "volumeAttributesClassName: fast,"),
                                pick("1Gi", "1.1Gi", "500M"));
            case 3, 4 ->
                "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, %s, spec: {devices: {requests: [%s, %s]}}}"
                        .formatted(metadata, request("a"), request("b"));
            case 5 ->
                "{apiVersion: v1, kind: Pod, %s, spec: {%s %s containers: [{name: c, image: i, resources: {requests: {cpu: 500m}}}]}}"
                        .formatted(metadata, pick("", "runtimeClassName: kata,"), pick("", "priorityClassName: low,"));
            default ->
                "{apiVersion: batch/v1, kind: Job, %s, spec: {parallelism: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}"
                        .formatted(metadata);
        };
    }

    private String request(String name) {
        return "{name: " + name + ", "
                + pick(
                        "exactly: {" + devices() + "}",
                        "firstAvailable: [{name: x, " + devices() + "}, {name: z, " + devices() + "}]")
                + "}";
    }

    private String devices() {
        return "deviceClassName: " + pick("gpu", "nic")
                + pick("", ", count: 3", ", allocationMode: ExactCount, count: 2", ", allocationMode: All");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
