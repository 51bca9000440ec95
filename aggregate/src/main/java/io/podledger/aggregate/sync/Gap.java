package io.podledger.aggregate.sync;

import io.podledger.model.Instants;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The time in which a change that arrives now may have happened: a blind interval, or the lag of a watch that is live.
 *
 * @param blind absent where there was no such interval
 * @param lagSince no change was so late as to be from before this
 * @param skew how far ingest's clock is ahead of the API server's
 */
public record Gap(@Nullable Blind blind, Instant now, Instant lagSince, Duration skew) {

    /** A watch that stalls for longer than this is reported as stale. */
    public static final Duration MOST_LAG = Duration.ofSeconds(75);

    /** Kubernetes' times are whole seconds, and a kubelet takes a few to report an end. */
    private static final Duration LEAST_LAG = Duration.ofSeconds(5);

    /** While it is {@code open}, a change that bears no time cannot be taken for news. */
    public record Blind(Instant since, Instant until, boolean open) {

        private @Nullable Instant hold(Instant time) {
            // Once it is over, what is dated within its last second may as well have come after it.
            boolean within = open ? !time.isAfter(until) : time.isBefore(until.truncatedTo(ChronoUnit.SECONDS));
            return within ? Instants.later(since, time.truncatedTo(ChronoUnit.MILLIS)) : null;
        }
    }

    public boolean isOpen() {
        return blind != null && blind.open;
    }

    /** When to book what Kubernetes dates so. Null if it is news, and is booked now. */
    public @Nullable Instant hold(@Nullable Instant time) {
        if (time == null) {
            return null;
        }
        Instant held = blind == null ? null : blind.hold(time);
        if (held != null || time.isBefore(now.minus(MOST_LAG).minus(skew))) {
            return held;
        }
        Instant late = Instants.later(time.plus(skew), lagSince).truncatedTo(ChronoUnit.MILLIS);
        return late.isBefore(now.minus(LEAST_LAG)) ? late : null;
    }

    /** For a change that the log shows to have come no sooner, however it is dated. */
    public Gap laggingOnlyFrom(Instant time) {
        return new Gap(blind, now, Instants.later(lagSince, time), skew);
    }
}
