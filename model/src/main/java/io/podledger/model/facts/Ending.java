package io.podledger.model.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A state in which a run, or an attempt, ended.
 *
 * @param message redacted and cut short
 */
public record Ending(
        String state, @Nullable Instant time, @Nullable String message) {}
