package io.podledger.model.internal.kind;

import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Holding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an object's own timestamps tell of its past, for the time in which nobody watched it. When it was created and
 * when its run finished are the same for every kind, and are not here.
 *
 * @param running what it held until it ended
 * @param claimed what it declared until its run finished
 */
public record Timeline(
        @Nullable Holding running,
        @Nullable Instant placedAt,
        @Nullable Instant endedAt,
        @Nullable Declared claimed) {
    public static final Timeline NONE = new Timeline(null, null, null, null);

    public static Timeline claiming(@Nullable Declared claimed) {
        return new Timeline(null, null, null, claimed);
    }
}
