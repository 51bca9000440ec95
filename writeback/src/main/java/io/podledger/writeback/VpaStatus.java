package io.podledger.writeback;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Resources;
import io.podledger.model.output.Estimate;
import io.podledger.model.output.Recommendation;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The status that a VPA should have. */
final class VpaStatus {
    private VpaStatus() {}

    /** A condition keeps its time of transition for as long as its status stays. */
    static ObjectNode wanted(Recommendation.ForVpa advice, JsonNode current, Instant now) {
        ObjectNode status = Json.MAPPER.createObjectNode();
        new TreeMap<>(advice.containers()).forEach((name, estimate) -> {
            ObjectNode container = status.withArray("/recommendation/containerRecommendations")
                    .addObject()
                    .put("containerName", name);
            put(container, "target", estimate.target(), estimate);
            put(container, "lowerBound", estimate.lowerBound(), estimate);
            put(container, "upperBound", estimate.upperBound(), estimate);
            put(container, "uncappedTarget", estimate.uncappedTarget(), estimate);
        });
        ArrayNode conditions = status.putArray("conditions");
        if (advice.unsupported() != null) {
            condition(conditions, "ConfigUnsupported", true, current, now).put("message", advice.unsupported());
        }
        if (advice.noPods()) {
            condition(conditions, "NoPodsMatched", true, current, now)
                    .put("reason", "NoPodsMatched")
                    .put("message", "The target has no pods");
        }
        condition(conditions, "RecommendationProvided", !advice.containers().isEmpty(), current, now);
        return advice.generation() == null ? status : status.put("observedGeneration", advice.generation());
    }

    /** Whether two values say the same: 1 is 1000m, and what is empty is not there. */
    static boolean meanTheSame(JsonNode one, JsonNode other) {
        if (isNothing(one) || isNothing(other)) {
            return isNothing(one) && isNothing(other);
        } else if (one.isArray() && other.isArray()) {
            return one.size() == other.size()
                    && IntStream.range(0, one.size()).allMatch(i -> meanTheSame(one.get(i), other.get(i)));
        } else if (one.isObject() && other.isObject()) {
            return Stream.concat(one.propertyStream(), other.propertyStream())
                    .map(Map.Entry::getKey)
                    .allMatch(field -> Resources.isCpuOrMemory(field)
                            ? quantity(one.path(field)).equals(quantity(other.path(field)))
                            : meanTheSame(one.path(field), other.path(field)));
        } else if (one.isNumber() && other.isNumber()) {
            return one.doubleValue() == other.doubleValue();
        }
        return one.equals(other);
    }

    private static boolean isNothing(JsonNode value) {
        return value.isMissingNode() || value.isNull() || (value.isContainerNode() && value.isEmpty());
    }

    private static Optional<Quantity> quantity(JsonNode value) {
        try {
            return Optional.of(Quantity.parse(value.asText()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static void put(ObjectNode container, String field, Amount amount, Estimate estimate) {
        ObjectNode quantities = container.putObject(field);
        for (ScaledResource resource : ScaledResource.values()) {
            if (estimate.uncappedTarget().asMap().containsKey(resource.key())) {
                quantities.put(
                        resource.toString(), amount.get(resource.key()) + (resource == ScaledResource.CPU ? "m" : ""));
            }
        }
    }

    private static ObjectNode condition(
            ArrayNode conditions, String type, boolean holds, JsonNode current, Instant now) {
        String status = holds ? "True" : "False";
        String since = current.path("conditions")
                .valueStream()
                .filter(old -> old.path("type").asText().equals(type)
                        && old.path("status").asText().equals(status))
                .flatMap(old -> Stream.ofNullable(old.path("lastTransitionTime").textValue()))
                .findFirst()
                .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString());
        return conditions.addObject().put("type", type).put("status", status).put("lastTransitionTime", since);
    }
}
