package io.podledger.model.facts;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** A node's class is the values of a few of its labels, as text: {@code key=value,key=value}, in the keys' order. */
public final class NodeClasses {
    /** Instance type, capacity type, zone and GPU product, as Kubernetes, Karpenter, EKS, GKE, AKS and NVIDIA spell them. */
    public static final List<String> USUAL_LABELS = List.of(
            "cloud.google.com/gke-accelerator",
            "cloud.google.com/gke-preemptible",
            "cloud.google.com/gke-spot",
            "eks.amazonaws.com/capacityType",
            "karpenter.sh/capacity-type",
            "kubernetes.azure.com/scalesetpriority",
            "node.kubernetes.io/instance-type",
            "nvidia.com/gpu.product",
            "topology.kubernetes.io/zone");

    /** Of a node that has none of the labels. */
    public static final String PLAIN = "plain";

    private NodeClasses() {}

    public static String of(Map<String, String> labels, List<String> keys) {
        var text = new StringJoiner(",").setEmptyValue(PLAIN);
        // Only a file can have a value that Kubernetes would refuse.
        keys.stream()
                .sorted()
                .forEach(key -> Optional.ofNullable(labels.get(key))
                        .filter(value -> !value.isEmpty())
                        .ifPresent(value -> text.add(key + "=" + value.replaceAll("[^\\w.-]", "_"))));
        return text.toString();
    }

    public static boolean has(String nodeClass, String key, String value) {
        return ("," + nodeClass + ",").contains("," + key + "=" + value + ",");
    }

    /** Short enough for a table: the values, or a key's name where its value is only "true". */
    public static String brief(String nodeClass) {
        return nodeClass
                .replaceAll("(?:[^,=]*/)?([^,=/]*)=true(?=,|$)", "$1")
                .replaceAll("[^,=]*=", "")
                .replace(',', ' ');
    }
}
