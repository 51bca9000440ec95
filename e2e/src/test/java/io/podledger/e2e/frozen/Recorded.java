package io.podledger.e2e.frozen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares a record or an answer with what an earlier engine gave. Fields may have been added. Whatever is excused is so by the recording
 * alone, and never by what today's code says of itself.
 *
 * @param excused the fields of an old object that are meant to differ
 */
record Recorded(Function<JsonNode, Set<String>> excused) {
    static final Recorded EXACTLY = new Recorded(then -> Set.of());
    static final Set<String> STAMP = Set.of("changedAt", "position", "offset");
    static final Set<String> METER = Set.of("meteredSince", "meteredUntil", "resourceSeconds", "peak");

    private static final Set<String> SUMS =
            Set.of("resourceSeconds", "coreHours", "gibHours", "gpuHours", "share", "namespaces", "unattributed");

    Recorded but(Set<String> fields) {
        return but(then -> true, fields);
    }

    Recorded but(Predicate<JsonNode> where, Set<String> fields) {
        return new Recorded(then -> where.test(then)
                ? Stream.concat(excused.apply(then).stream(), fields.stream()).collect(Collectors.toSet())
                : excused.apply(then));
    }

    /** But for the figures that the earlier engine itself said were partly blind, and for how it told of their correction. */
    Recorded outsideGaps() {
        return but(Set.of("corrections", "lastCorrection", "teams"))
                // 0.1.0 marked no rows.
                .but(
                        then -> !then.has("blindShare")
                                && then.has("groupBy")
                                && !then.at("/coverage/0/blindIntervals").isEmpty(),
                        Set.of("items", "total", "blindTotal"))
                .but(
                        then -> then.path("blindShare").asDouble() > 0,
                        Stream.of(METER, SUMS, STAMP, Set.of("total", "blindTotal", "blindShare"))
                                .flatMap(Set::stream)
                                .collect(Collectors.toSet()))
                .but(
                        then -> !then.path("blindIntervals").isEmpty()
                                || then.path("blind").asBoolean(),
                        Set.of("items", "total", "restOfNamespace"));
    }

    void assertHolds(String place, JsonNode now, JsonNode then) {
        if (then.at("/measured/pods").asLong() > then.at("/held/pods").asLong(Long.MAX_VALUE)) {
            // 0.1.0 went on counting the samples of pods that were gone.
            assertThat(now.at("/measured/pods")).as(place).isEqualTo(then.at("/held/pods"));
            assertHolds(
                    place,
                    now,
                    then.<ObjectNode>deepCopy().remove(Set.of("measured", "measuredAt", "measuredAgeSeconds")));
        } else if (then.isObject() && now.isObject()) {
            Set<String> skipped = new HashSet<>(excused.apply(then));
            if (then.has("groupBy")
                    && skipped.contains("total")
                    && now.get("items").size() != then.get("items").size()
                    && skipped.add("items")) {
                // A row that lay wholly in a gap may have come or gone.
                for (JsonNode old : then.get("items")) {
                    now.get("items")
                            .valueStream()
                            .filter(row -> Stream.of("since", "namespace", "team", "kind", "name")
                                    .allMatch(field -> row.path(field).equals(old.path(field))))
                            .findFirst()
                            .ifPresentOrElse(
                                    row -> assertHolds(place + "/items", row, old),
                                    () -> assertThat(old.path("blindShare").asDouble())
                                            .as("%s lacks %s", place, old)
                                            .isPositive());
                }
            }
            then.propertyStream()
                    .filter(field -> !skipped.contains(field.getKey()))
                    .forEach(field ->
                            assertHolds(place + "/" + field.getKey(), now.path(field.getKey()), field.getValue()));
        } else if (place.matches(".*/blindIntervals/\\d+/kinds")) {
            // More kinds may bear on a figure now.
            assertThat(now).as(place).containsAll(then);
        } else if (then.isArray() && now.isArray() && now.size() == then.size()) {
            IntStream.range(0, then.size()).forEach(i -> assertHolds(place + "/" + i, now.get(i), then.get(i)));
        } else if (!now.equals(then) && !isCorrectedOnPurpose(place, now, then)) {
            throw new AssertionError(place + " was " + then + ", and is " + now);
        }
    }

    /** A mean was rounded up to a whole number, and a run that had pods and an empty meter was not marked. */
    private static boolean isCorrectedOnPurpose(String place, JsonNode now, JsonNode then) {
        return place.startsWith("HISTORY")
                ? now.isNumber()
                        && now.decimalValue().setScale(0, RoundingMode.UP).compareTo(then.decimalValue()) == 0
                : place.endsWith("/blindShare") && now.asDouble() == 1 && then.asDouble() == 0;
    }
}
