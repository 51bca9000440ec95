package io.podledger.kinds.spi;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an object's own timestamps tell of its past, for the time in which nobody watched it. When it was created and
 * when its run finished are the same for every kind, and are not here.
 *
 * @param running what it held until it ended
 * @param declared what it declared until its run finished
 */
public record Timeline(
        @Nullable Holding running,
        @Nullable Instant placedAt,
        @Nullable Instant endedAt,
        @Nullable Declared declared) {
    public static final Timeline NONE = new Timeline(null, null, null, null);

    public static Timeline declaring(@Nullable Declared declared) {
        return new Timeline(null, null, null, declared);
    }
}
