package io.podledger.aggregate.query.usage;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.advice.Use;
import org.jspecify.annotations.Nullable;

/** A record of the books, with its sampled use beside it where that is known. */
public record Measured<T>(
        @JsonUnwrapped T value, @JsonUnwrapped Use.@Nullable Shown use) {}
