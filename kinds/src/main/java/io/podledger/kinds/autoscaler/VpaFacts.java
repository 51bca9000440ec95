package io.podledger.kinds.autoscaler;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Resources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A VerticalPodAutoscaler's spec. Its status is no fact: writeback would otherwise hear its own echo. */
@Stored(tag = "VpaFacts", value = "target updateMode policies recommenders")
@JsonTypeName("vpa")
public record VpaFacts(AppRef target, @Nullable String updateMode, List<Policy> policies, List<String> recommenders)
        implements Facts {
    /** The name in {@code spec.recommenders} by which a VPA asks for our figures. */
    public static final String RECOMMENDER = "podledger";

    /** One of {@code containerPolicies}, with its defaults filled in. */
    @Stored("containerName mode minAllowed maxAllowed controlledResources controlledValues")
    public record Policy(
            String containerName,
            String mode,
            Map<String, Quantity> minAllowed,
            Map<String, Quantity> maxAllowed,
            List<String> controlledResources,
            String controlledValues) {
        public static final Policy DEFAULT = new Policy(
                "*", "Auto", Map.of(), Map.of(), List.of(Resources.CPU, Resources.MEMORY), "RequestsAndLimits");

        public boolean isOff() {
            return mode.equals("Off");
        }
    }

    public String effectiveMode() {
        return requireNonNullElse(updateMode, "Recreate");
    }

    /** The first with that name, or else the last {@code *}. They are never merged. */
    public Optional<Policy> policyOf(String container) {
        return policies.stream()
                .filter(policy -> policy.containerName.equals(container))
                .findFirst()
                .or(() -> policies.stream()
                        .filter(policy -> policy.containerName.equals("*"))
                        .reduce((earlier, later) -> later));
    }

    public boolean namesUs() {
        return recommenders.contains(RECOMMENDER);
    }
}
