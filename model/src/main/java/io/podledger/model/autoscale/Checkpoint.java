package io.podledger.model.autoscale;

import java.util.Map;
import io.podledger.model.Stored;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
public record SavedHistogram(@Nullable Instant referenceTimestamp, double totalWeight, Map<String, Long> bucketWeights) {}}
