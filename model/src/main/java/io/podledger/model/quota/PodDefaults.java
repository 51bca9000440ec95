package io.podledger.model.quota;

import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.util.Map;
import java.util.TreeMap;

/** What the API server fills in when it stores a pod. A pod that it has stored comes through unchanged. */
public final class PodDefaults {
    private PodDefaults() {}

    public static PodSpec apply(PodSpec written) {
        PodSpec spec = written.mapResources(resources -> requestsFrom(resources.limits(), resources));
        Resources podLevel = spec.resources();
        if (podLevel == null) {
            return spec;
        }
        if (!podLevel.limits().isEmpty()) {
            Resources containers = PodCharge.ofContainers(spec).only(Resources::isCpuOrMemory);
            podLevel = requestsFrom(containers.requests(), podLevel);
        }
        return spec.with(spec.containers(), spec.initContainers(), requestsFrom(podLevel.limits(), podLevel));
    }

    private static Resources requestsFrom(Map<String, Quantity> defaults, Resources written) {
        Resources filled = new Resources(defaults, Map.of()).overriddenBy(written);
        return new Resources(rounded(filled.requests()), rounded(filled.limits()));
    }

    private static Map<String, Quantity> rounded(Map<String, Quantity> values) {
        var rounded = new TreeMap<>(values);
        rounded.replaceAll((name, quantity) -> quantity.toMilliPrecision());
        return rounded;
    }
}
