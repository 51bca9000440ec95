package io.podledger.kinds.cluster;

import io.podledger.kinds.reader.Field;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Units;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a node's labels say that it shares its GPUs, or that it is no machine. */
public final class NodeSharing {
    private static final String NVIDIA_REPLICAS = "nvidia.com/gpu.replicas";
    private static final String GKE_CLIENTS = "cloud.google.com/gke-max-shared-clients-per-gpu";
    private static final String GKE_PARTITION = "cloud.google.com/gke-gpu-partition-size";
    private static final String PRODUCT = "nvidia.com/gpu.product";
    private static final String RENAMED = ".shared";
    private static final Pattern HAMI_CARD = Pattern.compile("GPU-\\p{XDigit}{8}[\\p{XDigit}-]*");

    private NodeSharing() {}

    /** Nodes that differ in these have other rates for the same request, and so are never of one class. */
    static Stream<String> labelsThatClass(Map<String, String> labels) {
        return labels.keySet().stream()
                .filter(key -> (isOfReplicas(key) && replicasIn(labels.get(key)) > 1)
                        || key.equals(GKE_PARTITION)
                        || (key.equals(PRODUCT) && labels.getOrDefault(key, "").matches(".*-(MIG-.*|SHARED)"))
                        || (key.equals("type") && isVirtual(labels)));
    }

    public static boolean mayClass(String label) {
        return isOfReplicas(label) || label.equals(GKE_PARTITION) || label.equals("type");
    }

    /** Its pods are paid for one by one, and its allocatable is made up. */
    static boolean isVirtual(Map<String, String> labels) {
        return "virtual-kubelet".equals(labels.get("type"));
    }

    /** Where the device plugin has renamed a resource that it shares, the one with the plain name is not shared. */
    static Amount replicas(Map<String, String> labels, Amount allocatable) {
        Amount replicas = Amount.NONE;
        for (String key : allocatable.asMap().keySet()) {
            String resource = Units.name(key).replace(RENAMED, "");
            long count = replicasIn(labels.getOrDefault(
                    resource + ".replicas", key.equals(Gpus.NVIDIA) ? labels.get(GKE_CLIENTS) : null));
            if (count > 1
                    && key.startsWith("requests.nvidia.com/")
                    && allocatable.get(key + RENAMED).signum() == 0) {
                replicas = replicas.plus(Amount.of(Gpus.REPLICAS + key, count));
            }
        }
        return replicas;
    }

    /** HAMi offers each card many times over, and lists the real ones in an annotation. */
    static @Nullable Long cardsOf(Field node) {
        long cards = HAMI_CARD
                .matcher(node.at("/metadata/annotations")
                        .get("hami.io/node-nvidia-register")
                        .text(""))
                .results()
                .map(MatchResult::group)
                .distinct()
                .count();
        return cards == 0 ? null : Long.valueOf(cards);
    }

    private static boolean isOfReplicas(String label) {
        return label.equals(NVIDIA_REPLICAS)
                || label.equals(GKE_CLIENTS)
                || label.matches("nvidia\\.com/mig-.*\\.replicas");
    }

    private static long replicasIn(@Nullable String value) {
        return value != null && value.matches("\\d{1,6}") ? Long.parseLong(value) : 1;
    }
}
