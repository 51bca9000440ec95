package io.podledger.kinds.autoscaler;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A VerticalPodAutoscaler that could be read. */
public record Vpa(Meta meta, VpaFacts spec) {
    /** The one that controls a pod comes first. */
    private static final Comparator<Vpa> PRECEDENCE = Comparator.comparing(
                    (Vpa vpa) -> requireNonNullElse(vpa.meta.creationTimestamp(), Instant.MAX))
            .thenComparing(vpa -> vpa.meta.name());

    /**
     * Which VPA controls a pod.
     *
     * @param lost the others that match it
     * @param policies by container, for those that have one
     */
    public record Match(String name, String updateMode, List<String> lost, Map<String, VpaFacts.Policy> policies) {}

    /** By the name of their target, and then in order of precedence. */
    public static Map<String, List<Vpa>> byTargetName(Stream<KubeObject> objects) {
        return objects.flatMap(object -> object.facts() instanceof VpaFacts spec
                        ? Stream.of(new Vpa(object.meta(), spec))
                        : Stream.empty())
                .sorted(PRECEDENCE)
                .collect(Collectors.groupingBy(vpa -> vpa.spec.target().name()));
    }

    public static Optional<Match> match(
            Meta pod, PodSpec spec, Map<String, List<Vpa>> byTargetName, NamespaceObjects namespaceObjects) {
        List<Vpa> matching = Workloads.topController(pod, namespaceObjects)
                .map(top -> byTargetName.get(top.name()))
                .orElse(List.of())
                .stream()
                .filter(vpa ->
                        ScaleTarget.find(vpa.spec.target(), namespaceObjects).controls(pod, namespaceObjects))
                .toList();
        return matching.stream().findFirst().map(winner -> {
            var policies = new TreeMap<String, VpaFacts.Policy>();
            spec.containers()
                    .forEach(container -> winner.spec
                            .policyOf(container.name())
                            .ifPresent(policy -> policies.put(container.name(), policy)));
            return new Match(
                    winner.meta.name(),
                    winner.spec.effectiveMode(),
                    matching.stream().skip(1).map(vpa -> vpa.meta.name()).toList(),
                    policies);
        });
    }
}
