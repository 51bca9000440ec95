package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One term of a label selector or of a quota's scope selector. */
@Stored("key operator values")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Requirement(String key, String operator, List<String> values) {
    /** The terms that ask for each of those labels. */
    public static List<Requirement> allOf(Map<String, String> labels) {
        return new TreeMap<>(labels)
                .entrySet().stream()
                        .map(label -> new Requirement(label.getKey(), "In", List.of(label.getValue())))
                        .toList();
    }

    public boolean isMetBy(@Nullable String value) {
        return switch (operator) {
            case "In" -> value != null && values.contains(value);
            case "NotIn" -> value == null || !values.contains(value);
            case "Exists" -> value != null;
            case "DoesNotExist" -> value == null;
            case "Gt" -> compareWith(value) > 0;
            case "Lt" -> compareWith(value) < 0;
            default -> false;
        };
    }

    /** Zero unless both are whole numbers. */
    private int compareWith(@Nullable String value) {
        String number = "-?\\d{1,18}";
        return value != null
                        && value.matches(number)
                        && values.size() == 1
                        && values.get(0).matches(number)
                ? Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)))
                : 0;
    }
}
