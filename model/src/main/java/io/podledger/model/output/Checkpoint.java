package io.podledger.model.output;

import io.podledger.model.Stored;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The status of a VerticalPodAutoscalerCheckpoint, but for the time of writing. */
@Stored("""
        version firstSampleStart lastSampleStart totalSamplesCount cpuHistogram memoryHistogram""")
public record Checkpoint(
        String version,
        @Nullable Instant firstSampleStart,
        @Nullable Instant lastSampleStart,
        long totalSamplesCount,
        SavedHistogram cpuHistogram,
        SavedHistogram memoryHistogram) {
    @Stored("referenceTimestamp totalWeight bucketWeights")
    public record SavedHistogram(
            @Nullable Instant referenceTimestamp, double totalWeight, Map<String, Long> bucketWeights) {}
}
