package io.podledger.kinds.spark;

import io.podledger.model.ProblemException;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How Kubeflow's operator turns a spec into spark-submit's settings, and what its webhook then does to the pods. */
final class KubeflowPods {
    private static final Map<String, String> SETTING_OF_FIELD = Map.of(
            "cores", "spark.ROLE.cores",
            "coreRequest", "spark.kubernetes.ROLE.request.cores",
            "coreLimit", "spark.kubernetes.ROLE.limit.cores",
            "memory", "spark.ROLE.memory",
            "memoryOverhead", "spark.ROLE.memoryOverhead",
            "instances", "spark.ROLE.instances");
    private static final Pattern JAVA_SIZE = Pattern.compile("(\\d+)([kmgtp])b?", Pattern.CASE_INSENSITIVE);

    private KubeflowPods() {}

    /** Throws ProblemException if Spark would refuse the spec. */
    static SparkSize of(SparkSpec spec) {
        SparkSize size = SparkSizing.of(spec, conf(spec));
        return new SparkSize(
                mutated(size.driver(), spec.driver(), "driver"),
                mutated(size.executor(), spec.executor(), "executor"),
                size.executors(),
                size.shapes());
    }

    // In the operator's order, so that typed fields beat sparkConf, except for the factor.
    private static SparkSettings conf(SparkSpec spec) {
        var conf = new SparkSettings();
        conf.set("spark.kubernetes.memoryOverheadFactor", spec.memoryOverheadFactor(), "memoryOverheadFactor");
        spec.conf().forEach((key, value) -> conf.set(key, value, key));
        setFields(conf, "driver", spec.driver());
        setFields(conf, "executor", spec.executor());
        SparkSpec.DynamicAllocation dynamic = spec.dynamicAllocation();
        if (dynamic != null) {
            BiConsumer<String, @Nullable Object> set =
                    (name, value) -> conf.set("spark.dynamicAllocation." + name, value, "dynamicAllocation." + name);
            set.accept("enabled", true);
            set.accept("initialExecutors", dynamic.initialExecutors());
            set.accept("minExecutors", dynamic.minExecutors());
            set.accept("maxExecutors", dynamic.maxExecutors());
        }
        // The defaulting webhook looks for this key in lower case, so Spark's real key does not stop it.
        boolean seenAsDynamic =
                dynamic != null || Boolean.parseBoolean(spec.conf().get("spark.dynamicallocation.enabled"));
        if (!seenAsDynamic && conf.text(SparkSizing.INSTANCES).isEmpty()) {
            conf.set(SparkSizing.INSTANCES, 1, "executor.instances");
        }
        return conf;
    }

    private static void setFields(SparkSettings conf, String name, SparkSpec.Role role) {
        SETTING_OF_FIELD.forEach((field, key) ->
                conf.set(key.replace("ROLE", name), role.fields().get(field), name + "." + field));
        conf.set(
                "spark.kubernetes." + name + ".podTemplateContainerName",
                "spark-kubernetes-" + name,
                name + ".template");
    }

    private static PodSpec mutated(PodSpec pod, SparkSpec.Role role, String name) {
        var limits = new TreeMap<String, Quantity>();
        String memoryLimit = role.fields().get("memoryLimit");
        if (memoryLimit != null) {
            limits.put(Resources.MEMORY, memoryLimit(memoryLimit, name));
        }
        SparkSpec.Gpu gpu = role.gpu();
        if (gpu != null && !gpu.name().isEmpty() && gpu.quantity() > 0) {
            limits.put(gpu.name(), Quantity.of(gpu.quantity()));
        }
        var containers = appended(pod.containers(), role.sidecars());
        Container main = containers.get(0);
        containers.set(0, main.with(main.resources().overriddenBy(new Resources(Map.of(), limits))));
        return pod.with(containers, appended(pod.initContainers(), role.initContainers()), pod.resources());
    }

    private static List<Container> appended(List<Container> present, List<Container> more) {
        var all = new ArrayList<>(present);
        more.stream()
                .filter(extra -> present.stream().noneMatch(one -> one.name().equals(extra.name())))
                .forEach(all::add);
        return all;
    }

    private static Quantity memoryLimit(String text, String role) {
        Matcher size = JAVA_SIZE.matcher(text.strip());
        try {
            return Quantity.parse(size.matches() ? size.group(1) + size.group(2).toUpperCase(Locale.ROOT) + "i" : text);
        } catch (IllegalArgumentException e) {
            throw new ProblemException(role + ".memoryLimit", "\"" + text + "\" is not a size, such as 4g or 4Gi");
        }
    }
}
