package io.podledger.api;

import io.podledger.aggregate.query.Paging;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import java.time.Instant;
import java.time.ZoneId;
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
    Instant time(String name, Instant now) {
        String value = optional(name);
        return value == null ? null : Times.parse(name, value, zone(), now);
    }

    @Nullable
    ZoneId zone() {
        String value = optional("zone");
        return value == null ? null : Times.zone(value);
    }
}
