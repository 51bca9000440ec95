package io.podledger.kinds.spark;

import io.podledger.kinds.spi.Attribution;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the pods of Spark, and their roles. */
public final class SparkPods {
    private static final List<String> SPARK_ROLES = List.of("driver", "executor");

    private static final Set<GroupKind> SPARK = Set.of(
            GroupKind.KUBEFLOW_APPLICATION,
            GroupKind.KUBEFLOW_SCHEDULE,
            GroupKind.APACHE_APPLICATION,
            GroupKind.SPARK_SUBMIT);

    private SparkPods() {}

    public static boolean isSpark(AppRef application) {
        return SPARK.contains(application.groupKind());
    }

    public static Optional<String> role(Meta pod, PodSpec spec) {
        return pod.label("spark-role").filter(role -> SPARK_ROLES.contains(role) && isSpark(Attribution.of(pod, spec)));
    }

    /** By container, the name under which it is recommended on. Spark's own container goes by its role. */
    public static Map<String, String> advisedContainers(Meta pod, PodSpec spec) {
        List<String> names =
                spec.containers().stream().map(Container::name).distinct().toList();
        return role(pod, spec)
                .filter(role -> !names.isEmpty())
                .map(role -> Map.of(
                        names.contains("spark-kubernetes-" + role) ? "spark-kubernetes-" + role : names.get(0), role))
                .orElseGet(() -> names.stream().collect(Collectors.toMap(name -> name, name -> name)));
    }
}
