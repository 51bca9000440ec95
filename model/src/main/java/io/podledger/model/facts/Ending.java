package io.podledger.model.facts;

import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A state in which a run, or an attempt, ended.
 *
 * @param message what may be published of it
 */
@Stored("state time message")
public record Ending(
        String state, @Nullable Instant time, @Nullable String message) {}
