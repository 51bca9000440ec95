package io.podledger.model.autoscale;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The status of a VerticalPodAutoscalerCheckpoint, but for the time of writing. */
public record Checkpoint(
        String version,
        @Nullable Instant firstSampleStart,
        @Nullable Instant lastSampleStart,
        long totalSamplesCount,
        Histogram.Saved cpuHistogram,
        Histogram.Saved memoryHistogram) {
    /** The peaks that may still rise are left out: whoever loads this will count them anew. */
    public static Checkpoint of(Learned learned, Histogram openPeaks) {
        return new Checkpoint(
                "v3",
                seconds(learned.firstSample()),
                seconds(learned.lastSample()),
                learned.samples(),
                learned.cpu().saved(),
                learned.memory().minus(openPeaks).saved());
    }

    public Learned learned() {
        return new Learned(
                Histogram.loaded(Histogram.Scale.CORES, cpuHistogram),
                Histogram.loaded(Histogram.Scale.BYTES, memoryHistogram),
                firstSampleStart,
                lastSampleStart,
                Math.max(0, totalSamplesCount),
                0);
    }

    private static @Nullable Instant seconds(@Nullable Instant time) {
        return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS);
    }
}
