package io.podledger.model.quota;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.facts.Requirement;
import io.podledger.model.facts.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a quota's scopes can ask about a pod. Pods of one class count against the same quotas.
 *
 * @param priorityClass for a claim, its VolumeAttributesClasses, joined by commas
 * @param claim it is no pod, and so in none of the scopes of pods
 */
@Stored("terminating bestEffort priorityClass crossNamespace claim")
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record PodClass(
        boolean terminating,
        boolean bestEffort,
        @Nullable String priorityClass,
        boolean crossNamespace,
        boolean claim) {

    /** Without a QoS class from the pod's status, it is worked out from the spec. */
    public static PodClass of(PodSpec spec, @Nullable String qosClass) {
        boolean bestEffort = qosClass == null ? asksForNothing(spec) : qosClass.equals("BestEffort");
        return new PodClass(
                spec.activeDeadline(), bestEffort, spec.priorityClassName(), spec.crossNamespaceAffinity(), false);
    }

    private static boolean asksForNothing(PodSpec spec) {
        Resources podLevel = spec.resources();
        Stream<Resources> deciding =
                podLevel == null ? spec.allContainers().map(Container::resources) : Stream.of(podLevel);
        return deciding.map(resources -> resources.only(Resources::isCpuOrMemory))
                .flatMap(resources ->
                        Stream.concat(resources.requests().values().stream(), resources.limits().values().stream()))
                .allMatch(Quantity::isZero);
    }

    public static PodClass ofClaim(List<String> attributeClasses) {
        return new PodClass(
                false, false, attributeClasses.isEmpty() ? null : String.join(",", attributeClasses), false, true);
    }

    private boolean isAClaimIn(Requirement scope) {
        return scope.key().equals("VolumeAttributesClass")
                && (priorityClass == null
                        ? scope.isMetBy(null)
                        : Stream.of(priorityClass.split(",", -1)).anyMatch(scope::isMetBy));
    }

    public boolean isIn(QuotaFacts quota) {
        if (claim) {
            return quota.scopes().stream().allMatch(this::isAClaimIn);
        }
        return quota.scopes().stream().allMatch(scope -> switch (scope.key()) {
            case "Terminating" -> terminating;
            case "NotTerminating" -> !terminating;
            case "BestEffort" -> bestEffort;
            case "NotBestEffort" -> !bestEffort;
            case "PriorityClass" -> scope.isMetBy(priorityClass);
            case "CrossNamespacePodAffinity" -> crossNamespace;
            default -> false;
        });
    }
}
