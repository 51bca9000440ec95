package io.podledger.kinds.metrics;

import io.podledger.kinds.spark.SparkPods;
import io.podledger.kinds.spi.Attribution;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Sums;
import io.podledger.model.event.PodSample;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodDefaults;
import java.util.List;
import java.util.Map;

/** Adds to what the metrics API says of a pod what the recommender needs to know of it. */
public final class PodSamples {
    private PodSamples() {}

    public static PodSample of(Meta meta, PodFacts pod, PodUsage usage) {
        AppRef application = Attribution.of(meta, pod.spec());
        Map<String, String> advised = SparkPods.advisedContainers(meta, pod.spec());
        List<Container> specified =
                PodDefaults.apply(pod.spec()).allContainers().toList();
        List<PodSample.Part> parts = usage.containers().stream()
                .map(used -> {
                    Map<String, Quantity> requests = specified.stream()
                            .filter(container -> container.name().equals(used.name()))
                            .map(container -> container.resources().requests())
                            .findFirst()
                            .orElse(Map.of());
                    return new PodSample.Part(
                            used.name(),
                            advised.get(used.name()),
                            used.nanocores(),
                            used.bytes(),
                            Sums.bounded(requests.getOrDefault(Resources.CPU, Quantity.ZERO)
                                    .millis()),
                            Sums.bounded(requests.getOrDefault(Resources.MEMORY, Quantity.ZERO)
                                    .units()));
                })
                .toList();
        return new PodSample(
                meta.name(),
                meta.uid(),
                application,
                meta.label(Attribution.SPARK_SELECTOR).orElse(null),
                usage.timestamp(),
                usage.windowMillis(),
                parts);
    }
}
