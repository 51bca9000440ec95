package io.podledger.api;

import io.podledger.aggregate.query.Paging;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters of a request, whether it came over HTTP or from a command that reads files. */
public record Question(Map<String, String> parameters) {
    public @Nullable String optional(String name) {
        String value = parameters.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** A name that becomes part of a key. */
    public @Nullable String optionalName(String name) {
        String value = optional(name);
        if (value != null && !Names.isValid(value)) {
            throw Failure.badInput(name + " must be " + Names.RULE);
        }
        return value;
    }

    String name(String name) {
        String value = optionalName(name);
        if (value == null) {
            throw Failure.badInput(name + " is missing");
        }
        return value;
    }

    Paging paging() {
        return Paging.parse(optional("limit"), optional("continue"));
    }

    <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String value = optional(name);
        List<E> choices = List.of(type.getEnumConstants());
        return value == null
                ? null
                : choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(value))
                        .findFirst()
                        .orElseThrow(() -> Failure.badInput(
                                name + " must be one of " + choices.toString().toLowerCase(Locale.ROOT)));
    }

    @Nullable
    Instant time(String name) {
        String value = optional(name);
        try {
            return value == null
                    ? null
                    : OffsetDateTime.parse(value.replace(' ', '+')).toInstant();
        } catch (DateTimeParseException e) {
            throw Failure.badInput(name + " must be an RFC 3339 time, such as 2026-03-01T03:12:00Z");
        }
    }
}
