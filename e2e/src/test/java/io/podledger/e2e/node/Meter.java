package io.podledger.e2e.node;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What some pods held by the watch, and whether podledger's figures agree. */
record Meter(List<PodLife> pods) {
    /**
     * For each pod. Both sides stamp a change when it reaches them, by one clock, so they differ only by how long each
     * waits for a core. On two crowded cores that is about 0.1 s, while a rule that forgot a pod's shutdown would be
     * out by 3 s.
     */
    private static final double SLACK_SECONDS = 1;

    /** One of podledger's amounts. */
    static Map<String, Long> amount(JsonNode amount) {
        assertThat(amount).isNotNull();
        return amount.propertyStream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().asLong()));
    }

    Map<String, Long> heldAt(Instant time) {
        return pods.stream()
                .filter(pod -> pod.holdsAt(time))
                .flatMap(pod -> pod.charge().entrySet().stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
    }

    Map<String, Long> peak() {
        return pods.stream()
                .flatMap(pod -> heldAt(pod.start()).entrySet().stream())
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Math::max));
    }

    /** A completion's or a report row's resource-seconds must be what the pods held until then. */
    void check(JsonNode figures, Instant until) {
        JsonNode booked = figures.get("resourceSeconds");
        assertThat(pods).isNotEmpty();
        assertThat(booked.fieldNames()).toIterable().containsExactlyInAnyOrderElementsOf(peak().keySet());
        System.out.printf(
                "%s: %s pod-seconds booked, %.3f watched%n",
                figures.get("name").asText(), booked.get("pods").asText(), sum("pods", pod -> pod.secondsUntil(until)));
        for (String key : peak().keySet()) {
            assertThat(Double.parseDouble(booked.get(key).asText()))
                    .as("%s of %s", key, figures)
                    .isCloseTo(sum(key, pod -> pod.secondsUntil(until)), within(sum(key, pod -> SLACK_SECONDS)));
        }
    }

    private double sum(String key, ToDoubleFunction<PodLife> seconds) {
        return pods.stream()
                .mapToDouble(pod -> pod.charge().getOrDefault(key, 0L) * seconds.applyAsDouble(pod))
                .sum();
    }
}
