package io.podledger.e2e.frozen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import java.time.Instant;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares a record or an answer with what a release gave. Fields may have been added. */
final class Recorded {
    /** What 0.1.0 took from when it saw a change, where Kubernetes said when that had happened. */
    private static final Set<String> CORRECTED = Set.of(
            "meteredSince", "resourceSeconds", "peak", "coreHours", "gibHours", "gpuHours", "total", "blindTotal");

    interface Check {
        void of(String place, JsonNode now, JsonNode then);
    }

    private Recorded() {}

    static void assertHolds(String place, JsonNode now, JsonNode then) {
        compare(place, now, then, Recorded::assertHolds);
    }

    /** But for the figures of a row or a run that says that it was partly blind. */
    static void assertHoldsOutsideGaps(String place, JsonNode now, JsonNode then) {
        if (!then.isObject()
                || !(now.path("blindShare").asDouble() > 0
                        || !now.path("blindIntervals").isEmpty())) {
            compare(place, now, then, Recorded::assertHoldsOutsideGaps);
            return;
        }
        ObjectNode expected = then.<ObjectNode>deepCopy().remove(CORRECTED);
        ObjectNode found = now.deepCopy();
        if (now.has("groupBy")) {
            // A run that lay wholly in a gap has a row now, and one that had ended when a gap began has none.
            expected.withArray("items")
                    .removeIf(old -> now.get("items").valueStream().noneMatch(row -> isSameRow(row, old)));
            found.set(
                    "items",
                    Json.MAPPER.valueToTree(now.get("items")
                            .valueStream()
                            .filter(row -> row.get("blindShare").asDouble() == 0
                                    || then.get("items").valueStream().anyMatch(old -> isSameRow(row, old)))
                            .toList()));
        } else if (now.has("items")) {
            Stream.of(expected, found)
                    .forEach(history -> history.withArray("items").removeIf(point -> overlapsAGap(point, now)));
        }
        compare(place, found, expected, Recorded::assertHoldsOutsideGaps);
    }

    private static boolean isSameRow(JsonNode one, JsonNode other) {
        return Stream.of("since", "namespace", "team", "group", "kind", "name")
                .allMatch(field -> one.path(field).equals(other.path(field)));
    }

    private static boolean overlapsAGap(JsonNode point, JsonNode history) {
        return history.get("blindIntervals")
                .valueStream()
                .anyMatch(gap -> time(gap, "since").isBefore(time(point, "until"))
                        && time(point, "since").isBefore(time(gap, "until")));
    }

    private static Instant time(JsonNode span, String end) {
        return Instant.parse(span.get(end).asText());
    }

    private static void compare(String place, JsonNode now, JsonNode then, Check parts) {
        if (then.at("/measured/pods").asLong() > then.at("/held/pods").asLong(Long.MAX_VALUE)) {
            // 0.1.0 went on counting the samples of pods that were gone.
            assertThat(now.at("/measured/pods")).as(place).isEqualTo(then.at("/held/pods"));
            compare(
                    place,
                    now,
                    then.<ObjectNode>deepCopy().remove(Set.of("measured", "measuredAt", "measuredAgeSeconds")),
                    parts);
        } else if (then.isObject() && now.isObject()) {
            then.forEachEntry((name, value) -> parts.of(place + "/" + name, now.path(name), value));
        } else if (then.isArray() && now.size() == then.size() && now.isArray()) {
            IntStream.range(0, then.size()).forEach(i -> parts.of(place + "/" + i, now.get(i), then.get(i)));
        } else if (!now.equals(then)) {
            throw new AssertionError(place + " was " + then + ", and is " + now);
        }
    }
}
