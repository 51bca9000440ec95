package io.podledger.audit.replay;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a verification has found so far. */
final class Findings {
    private static final int MOST_LISTED = 1000;

    long checked;
    long notVerifiable;
    private final List<Verification.Difference> differences = new ArrayList<>();
    private long unlisted;

    void differ(Place place, String what) {
        if (differences.size() < MOST_LISTED) {
            differences.add(new Verification.Difference(place.topic(), place.partition(), place.key(), what));
        } else {
            unlisted++;
        }
    }

    /** Either record may be absent. */
    void compare(Place place, @Nullable JsonNode found, @Nullable JsonNode expected, Set<String> ignored) {
        checked++;
        if (found == null || expected == null) {
            differ(place, found == null ? "it is missing" : "the log gives no such record");
            return;
        }
        fieldsThatDiffer(found, expected)
                .filter(field -> !ignored.contains(field))
                .forEach(field -> differ(
                        place, field + " is " + found.get(field) + ", and the log gives " + expected.get(field)));
    }

    static Stream<String> fieldsThatDiffer(JsonNode one, JsonNode other) {
        var fields = new TreeSet<String>();
        Stream.of(one, other).forEach(record -> record.fieldNames().forEachRemaining(fields::add));
        return fields.stream().filter(field -> !one.path(field).equals(other.path(field)));
    }

    Verification.Result result(Provenance input) {
        differences.sort(Comparator.comparing(Verification.Difference::topic)
                .thenComparing(Verification.Difference::key)
                .thenComparing(Verification.Difference::what));
        return new Verification.Result(
                differences.isEmpty() && (checked > 0 || notVerifiable == 0),
                checked,
                notVerifiable,
                differences,
                unlisted,
                input);
    }
}
