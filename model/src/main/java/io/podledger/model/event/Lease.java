package io.podledger.model.event;

import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code ingesters} topic, by which the ingesters of a cluster learn who is publishing.
 *
 * @param released the ingester has stopped, so that a standby need not wait for silence
 * @param lastHeardAt when the cluster was last published, where that is not the time of this record
 */
@Schema(1)
public record Lease(
        String cluster,
        long epoch,
        Source source,
        boolean released,
        @Nullable Instant lastHeardAt) implements Versioned {
    /** What {@code podledger forget} calls itself. */
    public static final String FORGET = "forget";

    /** An ingester's own. */
    public Lease(String cluster, long epoch, Source source, boolean released) {
        this(cluster, epoch, source, released, null);
    }

    public boolean isForgotten() {
        return source.ingester().equals(FORGET);
    }
}
