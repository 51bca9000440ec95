package io.podledger.kinds.metrics;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of the metrics API. */
public record PodUsage(
        String namespace, String name, Instant timestamp, long windowMillis, List<OfContainer> containers) {
    public record OfContainer(
            String name, @Nullable Long nanocores, @Nullable Long bytes) {}
}
