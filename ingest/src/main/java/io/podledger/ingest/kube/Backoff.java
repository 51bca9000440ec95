package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** When to ask again: each failure of the same sort doubles the wait. */
final class Backoff {
    private static final Duration FIRST = Duration.ofSeconds(1);

    /** Trying to connect costs the server nothing. */
    private static final Duration LONGEST_WITH_NO_ANSWER = Duration.ofSeconds(4);

    private static final Duration LONGEST = Duration.ofSeconds(30);

    private long notBeforeNanos = System.nanoTime();
    private Duration last = Duration.ZERO;
    private int lastCode;

    boolean isOver() {
        return System.nanoTime() - notBeforeNanos >= 0;
    }

    void after(Reply failure) {
        Duration next = last.isZero() || failure.code() != lastCode ? FIRST : last.multipliedBy(2);
        last = Collections.min(List.of(next, failure.code() == 0 ? LONGEST_WITH_NO_ANSWER : LONGEST));
        lastCode = failure.code();
        pause(Collections.max(List.of(last, requireNonNullElse(failure.retryAfter(), Duration.ZERO))));
    }

    void pause(Duration time) {
        notBeforeNanos = System.nanoTime() + time.toNanos();
    }

    void reset() {
        last = Duration.ZERO;
    }
}
