package io.podledger.kinds.autoscaler;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A HorizontalPodAutoscaler, with only its cpu and memory metrics.
 *
 * @param currentReplicas from its status
 * @param toleranceUp this and the next are absent for the default
 */
@Stored(tag = "HpaFacts", value = """
        target minReplicas maxReplicas currentReplicas metrics toleranceUp toleranceDown""")
@JsonTypeName("hpa")
public record HpaFacts(
        AppRef target,
        long minReplicas,
        long maxReplicas,
        @Nullable Long currentReplicas,
        List<Metric> metrics,
        @Nullable Quantity toleranceUp,
        @Nullable Quantity toleranceDown)
        implements Facts {
    /**
     * One goal: a percentage of the requests, or a value for each pod.
     *
     * @param container absent for the whole pod
     */
    @Stored("resource container averageUtilization averageValue")
    public record Metric(
            String resource,
            @Nullable String container,
            @Nullable Long averageUtilization,
            @Nullable Quantity averageValue) {}

    /** The goal for whole pods, or else the first for one container. */
    public Optional<Metric> metric(String resource) {
        return metrics.stream()
                .filter(metric -> metric.resource.equals(resource))
                .min(Comparator.comparing(metric -> metric.container != null));
    }
}
