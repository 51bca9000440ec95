package io.podledger.ingest.kube;

import io.podledger.model.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This machine's clock, but for leaps that the API server's does not share. Every event bears its time, and the ledger
 * bills for a leap ahead. While the clock is wrong, the time goes on from where it was.
 */
final class CheckedClock implements InstantSource {
    private static final Logger LOG = LoggerFactory.getLogger(CheckedClock.class);

    /** What two clocks that are read a moment apart, one of them in whole seconds, may differ by. */
    private static final Duration TOLERANCE = Duration.ofSeconds(5);

    /** It is read several times a second. */
    private static final Duration LONGEST_STEP = Event.MAX_SILENCE.dividedBy(2);

    private final InstantSource wall;
    private final LongSupplier nanos;
    private final Supplier<OptionalLong> skewSeconds;

    private Instant lastWall;
    private long lastNanos;
    private Duration correction = Duration.ZERO;

    /** How far this machine is steadily ahead of the API server. */
    private long usualSkew;

    /** The supplier asks the API server how far the wall clock is ahead, and is empty if it does not answer. */
    CheckedClock(InstantSource wall, LongSupplier nanos, Supplier<OptionalLong> skewSeconds, long usualSkew) {
        this.wall = wall;
        this.nanos = nanos;
        this.skewSeconds = skewSeconds;
        this.usualSkew = usualSkew;
        lastWall = wall.instant();
        lastNanos = nanos.getAsLong();
    }

    /** After a leap it waits for the API server, since no event may be stamped in doubt. */
    @Override
    public synchronized Instant instant() {
        Instant now = wall.instant();
        long nowNanos = nanos.getAsLong();
        Duration step = Duration.between(lastWall, now);
        Duration leap = step.minusNanos(Math.max(0, nowNanos - lastNanos));
        lastWall = now;
        lastNanos = nowNanos;
        boolean leapt = leap.abs().compareTo(TOLERANCE) > 0;
        if (leapt || step.compareTo(LONGEST_STEP) > 0) {
            correction = leapt ? correction.minus(leap) : correction;
            skewSeconds.get().ifPresent(skew -> settle(skew, true));
            if (isWrong()) {
                LOG.warn(
                        "This machine's clock has leapt, and the API server's has not; events keep the steady time: aheadSeconds={}",
                        -correction.toSeconds());
            }
        }
        return now.plus(correction);
    }

    /** Returns how far the wall clock is ahead, if the API server says. */
    OptionalLong check() {
        OptionalLong skew = skewSeconds.get();
        synchronized (this) {
            var unused = instant();
            skew.ifPresent(seconds -> settle(seconds, false));
        }
        return skew;
    }

    synchronized boolean isWrong() {
        return correction.abs().compareTo(TOLERANCE) > 0;
    }

    /** Where only the API server's clock has moved, it is that which is wrong. */
    private void settle(long skew, boolean afterALeap) {
        Duration unusual = Duration.ofSeconds(skew - usualSkew);
        if (unusual.abs().compareTo(TOLERANCE) <= 0 || Math.abs(skew) <= TOLERANCE.toSeconds()) {
            correction = Duration.ZERO;
            usualSkew = skew;
        } else if ((afterALeap || isWrong()) && unusual.plus(correction).abs().compareTo(TOLERANCE) > 0) {
            correction = unusual.negated();
        }
    }
}
