package io.podledger.kinds.reader;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the fields of a manifest that were meant for its size and are not read: misspelt, or at the wrong depth. It needs
 * no schema, so a field that is only newer than podledger passes.
 */
public final class Typos {
    private static final Set<String> SIZING = Set.of(
            "containers",
            "resources",
            "requests",
            "limits",
            "cpu",
            "memory",
            "replicas",
            "parallelism",
            "completions",
            "instances",
            "cores",
            "coreRequest",
            "coreLimit",
            "memoryOverhead",
            "gpu");

    /** These give away a whole part that has the wrong name. */
    private static final Set<String> COUNTS = Set.of("replicas", "instances", "cores");

    /** Shorter names are too often one letter apart by chance. */
    private static final int LEAST_LETTERS = 5;

    private Typos() {}

    public static List<Problem> in(Field watched) {
        var slips = new ArrayList<Problem>();
        for (Field.Visit visit : List.copyOf(watched.visits())) {
            Field holder = visit.holder();
            Set<String> asked = Set.copyOf(visit.asked());
            if (holder.path().matches("(status|podledger).*|.*(metadata|annotations|labels).*")) {
                continue;
            }
            holder.json().forEachEntry((name, value) -> {
                if (!asked.contains(name)) {
                    advice(
                                    name,
                                    value,
                                    asked.stream()
                                            .filter(other -> !holder.json().has(other)))
                            .ifPresent(advice -> slips.add(holder.get(name)
                                    .problem("there is no such field here" + advice)
                                    .problem()));
                }
            });
        }
        return slips;
    }

    private static Optional<String> advice(String name, JsonNode value, Stream<String> absent) {
        if (SIZING.contains(name)) {
            return Optional.of(": check its indentation");
        }
        return Stream.concat(absent.sorted(), SIZING.stream().sorted())
                .filter(meant -> meant.length() >= LEAST_LETTERS && isOneSlipFrom(name, meant))
                .findFirst()
                .map(meant -> ": did you mean " + meant + "?")
                .or(() -> Optional.of("")
                        .filter(none -> COUNTS.stream()
                                .anyMatch(count -> value.path(count).isNumber())));
    }

    /** In any case, with a letter added, left out or changed, or two swapped. */
    public static boolean isOneSlipFrom(String typed, String meant) {
        char[] one = typed.toLowerCase(Locale.ROOT).toCharArray();
        char[] other = meant.toLowerCase(Locale.ROOT).toCharArray();
        int start = Arrays.mismatch(one, other);
        int end = 0;
        while (start >= 0
                && start + end < Math.min(one.length, other.length)
                && one[one.length - 1 - end] == other[other.length - 1 - end]) {
            end++;
        }
        int differing = Math.max(one.length, other.length) - start - end;
        return start < 0
                || differing == 1
                || (differing == 2
                        && one.length == other.length
                        && one[start] == other[start + 1]
                        && one[start + 1] == other[start]);
    }
}
