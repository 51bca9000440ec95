package io.podledger.aggregate.internal.sync;

import java.time.Instant;

public final class Times {
    private Times() {}

    public static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    public static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
