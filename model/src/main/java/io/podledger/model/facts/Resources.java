package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** Requests and limits by Kubernetes resource name. A zero is kept: setting zero is not the same as not setting. */
@Stored("requests limits")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Resources(Map<String, Quantity> requests, Map<String, Quantity> limits) {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final Resources NONE = new Resources(Map.of(), Map.of());

    public static boolean isCpuOrMemory(String resource) {
        return resource.equals(CPU) || resource.equals(MEMORY);
    }

    int size() {
        return requests.size() + limits.size();
    }

    public boolean isEmpty() {
        return requests.isEmpty() && limits.isEmpty();
    }

    public Resources plus(Resources other) {
        return merge(other, Quantity::plus);
    }

    public Resources max(Resources other) {
        return merge(other, Quantity::max);
    }

    public Resources overriddenBy(Resources other) {
        return merge(other, (ours, theirs) -> theirs);
    }

    public Resources only(Predicate<String> resource) {
        return new Resources(only(requests, resource), only(limits, resource));
    }

    public static Map<String, Quantity> only(Map<String, Quantity> values, Predicate<String> resource) {
        var kept = new TreeMap<>(values);
        kept.keySet().removeIf(resource.negate());
        return kept;
    }

    private Resources merge(Resources other, BinaryOperator<Quantity> onBoth) {
        return new Resources(merge(requests, other.requests, onBoth), merge(limits, other.limits, onBoth));
    }

    private static Map<String, Quantity> merge(
            Map<String, Quantity> ours, Map<String, Quantity> theirs, BinaryOperator<Quantity> onBoth) {
        if (ours.isEmpty() || theirs.isEmpty()) {
            return ours.isEmpty() ? theirs : ours;
        }
        var merged = new TreeMap<>(ours);
        theirs.forEach((name, value) -> merged.merge(name, value, onBoth));
        return merged;
    }

    /** From a cpu and a memory quantity for each. */
    public static Resources of(String cpu, String memory, String cpuLimit, String memoryLimit) {
        return new Resources(
                Map.of(CPU, Quantity.parse(cpu), MEMORY, Quantity.parse(memory)),
                Map.of(CPU, Quantity.parse(cpuLimit), MEMORY, Quantity.parse(memoryLimit)));
    }
}
