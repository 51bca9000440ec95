package io.podledger.e2e.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the watch has seen of one pod. Its charge is worked out here, with none of podledger's code. */
record PodLife(List<Sighting> sightings) {
    record Sighting(Instant at, boolean removed, JsonNode pod) {
        String phase() {
            return pod.at("/status/phase").asText();
        }
    }

    JsonNode latest() {
        return sightings.get(sightings.size() - 1).pod();
    }

    String name() {
        return latest().at("/metadata/name").asText();
    }

    String label(String key) {
        return latest().at("/metadata/labels").path(key).asText();
    }

    boolean isReady() {
        return end().isEmpty()
                && latest().at("/status/conditions")
                        .valueStream()
                        .anyMatch(condition -> condition.get("type").asText().equals("Ready")
                                && condition.get("status").asText().equals("True"));
    }

    Instant start() {
        return sightings.get(0).at();
    }

    /** When a quota would stop charging it. No pod of these tests overstays its deletion. */
    Optional<Instant> end() {
        return sightings.stream()
                .filter(seen -> seen.removed() || Set.of("Succeeded", "Failed").contains(seen.phase()))
                .map(Sighting::at)
                .findFirst();
    }

    /** When its first container was seen to have exited, which can be well before its phase says so. */
    Optional<Instant> exit() {
        return sightings.stream()
                .filter(seen ->
                        seen.pod().at("/status/containerStatuses/0/state").has("terminated"))
                .map(Sighting::at)
                .findFirst();
    }

    boolean holdsAt(Instant time) {
        return !start().isAfter(time) && end().orElse(Instant.MAX).isAfter(time);
    }

    double secondsUntil(Instant limit) {
        return Duration.between(start(), end().filter(limit::isAfter).orElse(limit))
                        .toMillis()
                / 1000.0;
    }

    /** Keyed as podledger keys an amount. */
    Map<String, Long> charge() {
        JsonNode spec = latest().get("spec");
        assertThat(spec.path("initContainers"))
                .as("a plain sum is right only if all init containers are sidecars")
                .allMatch(container -> container.path("restartPolicy").asText().equals("Always"));
        var charge = new TreeMap<>(Map.of("pods", 1L));
        Stream.of("containers", "initContainers")
                .flatMap(list -> spec.path(list).valueStream())
                .flatMap(container -> container.path("resources").propertyStream())
                .forEach(side -> side.getValue().properties().forEach(resource -> {
                    boolean cpu = resource.getKey().equals("cpu");
                    long amount = new Quantity(resource.getValue().asText())
                            .getNumericalAmount()
                            .movePointRight(cpu ? 3 : 0)
                            .longValueExact();
                    charge.merge(side.getKey() + "." + (cpu ? "millicpu" : resource.getKey()), amount, Long::sum);
                }));
        return charge;
    }
}
