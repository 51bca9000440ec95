package io.podledger.aggregate.advice;

import io.podledger.model.Stored;
import io.podledger.model.output.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * All that has been seen of one container of a workload, over all its pods. Only cpu samples are counted and timed.
 */
@Stored("cpu memory firstSample lastSample samples oomKills")
public record AggregateContainerState(
        Histogram cpu,
        Histogram memory,
        @Nullable Instant firstSample,
        @Nullable Instant lastSample,
        long samples,
        long oomKills) {
    public static final AggregateContainerState NOTHING = new AggregateContainerState(
            Histogram.empty(Histogram.Scale.CORES), Histogram.empty(Histogram.Scale.BYTES), null, null, 0, 0);

    private static final double CPU_WEIGHT = 0.1;
    private static final double SAMPLES_PER_DAY = 1440;

    /** In days: the time that the samples span, or less if they are fewer than one a minute. */
    public double confidence() {
        return firstSample == null || lastSample == null
                ? 0
                : Math.min(
                        (double) Duration.between(firstSample, lastSample).toMillis()
                                / Duration.ofDays(1).toMillis(),
                        (double) samples / SAMPLES_PER_DAY);
    }

    AggregateContainerState withCpu(long millicores, Instant time) {
        return new AggregateContainerState(
                cpu.plus((double) millicores / 1000, CPU_WEIGHT, time),
                memory,
                firstSample == null || time.isBefore(firstSample) ? time : firstSample,
                lastSample == null || time.isAfter(lastSample) ? time : lastSample,
                samples + 1,
                oomKills);
    }

    AggregateContainerState withPeak(long bytes, int weight, Instant windowEnd) {
        return new AggregateContainerState(
                cpu, memory.plus((double) bytes, weight, windowEnd), firstSample, lastSample, samples, oomKills);
    }

    AggregateContainerState withOomKill() {
        return new AggregateContainerState(cpu, memory, firstSample, lastSample, samples, oomKills + 1);
    }

    public static AggregateContainerState of(Checkpoint saved) {
        return new AggregateContainerState(
                Histogram.loaded(Histogram.Scale.CORES, saved.cpuHistogram()),
                Histogram.loaded(Histogram.Scale.BYTES, saved.memoryHistogram()),
                saved.firstSampleStart(),
                saved.lastSampleStart(),
                Math.max(0, saved.totalSamplesCount()),
                0);
    }

    /** The peaks that may still rise are left out: whoever loads this will count them anew. */
    public Checkpoint toCheckpoint(Histogram openPeaks) {
        return new Checkpoint(
                "v3",
                seconds(firstSample),
                seconds(lastSample),
                samples,
                cpu.saved(),
                memory.minus(openPeaks).saved());
    }

    private static @Nullable Instant seconds(@Nullable Instant time) {
        return time == null ? null : time.truncatedTo(ChronoUnit.SECONDS);
    }
}
