package io.podledger.kinds.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The JobManagers and TaskManagers that the operator and Flink make of a spec. */
final class FlinkPods {
    private static final String MAIN = "flink-main-container";

    private final Field spec;
    private final FlinkSettings conf;
    private final long slots;

    FlinkPods(Field spec, FlinkSettings conf) {
        this.spec = spec;
        this.conf = conf;
        this.slots = Math.max(
                1, conf.number("taskmanager.numberOfTaskSlots").orElse(1.0).longValue());
    }

    BatchPods pods(boolean running) {
        boolean session = !spec.get("job").isPresent();
        boolean standalone = spec.get("mode").text("native").equals("standalone");
        Field replicas = spec.at("/taskManager/replicas");
        long parallelism = (standalone ? conf.largestOverride() : OptionalLong.empty())
                .orElse(spec.at("/job/parallelism").count(0));
        if (!session && parallelism == 0 && !replicas.isPresent()) {
            throw spec.at("/job/parallelism").problem("is missing");
        }
        long taskManagers =
                session ? (standalone ? replicas.count(1) : 0) : replicas.count((parallelism + slots - 1) / slots);
        boolean scales = conf.isTrue("job.autoscaler.enabled", "kubernetes.operator.job.autoscaler.enabled");
        var groups = new ArrayList<Group>();
        for (String role : List.of("jobManager", "taskManager")) {
            boolean works = role.equals("taskManager");
            long count = works
                    ? taskManagers
                    : Math.max(1, spec.at("/jobManager/replicas").count(1));
            Optional<PodSpec> pod = pod(role, works ? (double) slots : 1);
            if (pod.isEmpty() && count > 0) {
                return BatchPods.unknown(
                        "its " + role + " states no process memory, so the operator's defaults decide");
            }
            pod.ifPresent(found -> groups.add(
                    new Group(role.toLowerCase(Locale.ROOT), found, count, works && scales && running ? 0 : count)));
        }
        return BatchPods.of(List.copyOf(groups))
                .leavingOut(
                        session && !standalone,
                        "the TaskManagers that a session cluster starts for the jobs that it is given")
                .leavingOut(scales, "the TaskManagers that its autoscaler adds");
    }

    /** Flink sets its own container's cpu and memory, whatever the template says. */
    private Optional<PodSpec> pod(String role, double usualCores) {
        String name = role.toLowerCase(Locale.ROOT);
        Field stated = spec.get(role).get("resources");
        Stream.of(spec.get(role).get("resource"), stated.get("requests"), stated.get("limits"))
                .forEach(amounts -> amounts.passOver(Resources.CPU, Resources.MEMORY));
        boolean modern = !stated.get("requests").json().isEmpty()
                || !stated.get("limits").json().isEmpty();
        Function<String, Optional<Field>> amount = resource -> (modern
                        ? Stream.of(stated.get("requests"), stated.get("limits"))
                        : Stream.of(spec.get(role).get("resource")))
                .map(holder -> holder.get(resource))
                .filter(Field::isPresent)
                .findFirst();
        double cores = conf.find(name + ".cpu.cores")
                .or(() -> amount.apply(Resources.CPU))
                .or(() -> conf.find("kubernetes." + name + ".cpu.amount", "kubernetes." + name + ".cpu"))
                .map(FlinkSettings::number)
                .orElse(usualCores);
        return amount.apply(Resources.MEMORY)
                .or(() -> conf.find(name + ".memory.process.size"))
                .map(FlinkSettings::mebibytes)
                .map(memory -> {
                    var own = new Resources(
                            cpuAndMemory(cores, memory),
                            cpuAndMemory(cores * limitFactor(name, stated, Resources.CPU), (int)
                                    (memory * limitFactor(name, stated, Resources.MEMORY))));
                    Map<String, Quantity> storage = amount.apply(modern ? "" : "ephemeralStorage")
                            .map(size -> Map.of("ephemeral-storage", size.quantity()))
                            .orElse(Map.of());
                    Resources others = modern
                            ? new Resources(others(stated.get("requests")), others(stated.get("limits")))
                            : new Resources(storage, storage);
                    return withMain(
                            template(role),
                            others.overriddenBy(own)
                                    .overriddenBy(role.equals("taskManager") ? devices() : Resources.NONE));
                });
    }

    /** Memory may be in Flink's own notation, which is no quantity. */
    private static Map<String, Quantity> others(Field amounts) {
        return amounts.map(resource -> !Resources.isCpuOrMemory(resource), Field::quantity);
    }

    private static Map<String, Quantity> cpuAndMemory(double cores, long mebibytes) {
        // Kubernetes rounds what Flink writes up to a thousandth, as for any pod.
        return Map.of(
                Resources.CPU,
                new Quantity(BigDecimal.valueOf(Math.min(cores, Integer.MAX_VALUE))).toMilliPrecision(),
                Resources.MEMORY,
                Quantity.of(mebibytes << 20));
    }

    private double limitFactor(String role, Field stated, String resource) {
        Field request = stated.get("requests").get(resource);
        Field limit = stated.get("limits").get(resource);
        return limit.isPresent() && FlinkSettings.number(request) > 0
                ? FlinkSettings.number(limit) / FlinkSettings.number(request)
                : conf.number("kubernetes." + role + "." + resource + ".limit-factor")
                        .orElse(1.0);
    }

    private Resources devices() {
        var devices = new TreeMap<String, Quantity>();
        for (String name : conf.find("external-resources")
                .map(list -> list.text(""))
                .orElse("")
                .split(";", -1)) {
            String prefix = "external-resource." + name.strip();
            conf.find(prefix + ".kubernetes.config-key")
                    .ifPresent(key -> conf.find(prefix + ".amount")
                            .ifPresent(amount -> devices.put(key.fact(""), amount.quantity())));
        }
        return new Resources(devices, devices);
    }

    private PodSpec template(String role) {
        Field own = spec.get(role).at("/podTemplate/spec");
        boolean byName = conf.isTrue("kubernetes.operator.pod-template.merge-arrays-by-name");
        return PodSpecReader.read(own.with(merged(spec.at("/podTemplate/spec").json(), own.json(), byName)));
    }

    /** A role's template is laid over the common one, and its lists item by item. */
    private static JsonNode merged(JsonNode common, JsonNode own, boolean byName) {
        if (common instanceof ObjectNode fields && own.isObject()) {
            ObjectNode both = fields.objectNode().setAll(fields);
            own.properties()
                    .forEach(field ->
                            both.set(field.getKey(), merged(common.path(field.getKey()), field.getValue(), byName)));
            return both;
        } else if (common instanceof ArrayNode items && own.isArray()) {
            var both = new LinkedHashMap<Object, JsonNode>();
            for (JsonNode list : List.of(common, own)) {
                for (int i = 0; i < list.size(); i++) {
                    both.merge(
                            byName && list.get(i).has("name") ? list.get(i).get("name") : i,
                            list.get(i),
                            (under, over) -> merged(under, over, byName));
                }
            }
            return items.arrayNode().addAll(both.values());
        }
        return own.isMissingNode() || own.isNull() ? common : own;
    }

    private static PodSpec withMain(PodSpec template, Resources resources) {
        var containers = new ArrayList<>(template.containers());
        Container main = containers.stream()
                .filter(container -> container.name().equals(MAIN))
                .findFirst()
                .orElse(new Container(MAIN, Resources.NONE, false));
        containers.remove(main);
        containers.add(0, main.with(main.resources().overriddenBy(resources)));
        return template.with(List.copyOf(containers), template.initContainers(), template.resources());
    }
}
