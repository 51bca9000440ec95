package io.podledger.audit.replay;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.sync.TimeRange;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The time that is verified or rebuilt. An end that is absent is that of the log. */
public record AuditWindow(@Nullable Instant since, @Nullable Instant until) {
    public static final AuditWindow ALL = new AuditWindow(null, null);

    public AuditWindow {
        TimeRange.requireInOrder(since, until);
    }

    Instant start() {
        return requireNonNullElse(since, Instant.EPOCH);
    }

    Instant end() {
        return requireNonNullElse(until, Instant.MAX);
    }
}
