package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the store has let go of the spans that are final.
 *
 * @param cut the time before which it does
 * @param cursor the last row that its phase has visited
 * @param withAnnounced it also forgets the runs that were announced too long ago
 */
@Stored("cut phase cursor withAnnounced")
public record SpanSweep(Instant cut, Phase phase, @Nullable String cursor, boolean withAnnounced) {

    public enum Phase {
        RUNS,
        SPANS,
        LINKS,
        ANNOUNCED,
        DONE
    }
}
