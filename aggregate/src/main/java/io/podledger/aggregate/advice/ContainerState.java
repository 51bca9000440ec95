package io.podledger.aggregate.advice;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Stored;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One container of one pod, as the recommender follows it. It gives every new cpu sample, and one memory peak a day.
 *
 * @param windowEnd the end of the day that is open; days count from the first sample
 * @param peak the highest sample of that day
 * @param oomPeak what an OOM kill in that day is taken to have needed
 */
@Stored("lastCpu lastMemory lastOomKill windowEnd peak oomPeak")
public record ContainerState(
        Instant lastCpu,
        Instant lastMemory,
        Instant lastOomKill,
        @Nullable Instant windowEnd,
        long peak,
        long oomPeak) {
    public static final ContainerState NEW =
            new ContainerState(Instant.EPOCH, Instant.EPOCH, Instant.EPOCH, null, 0, 0);

    private static final Duration WINDOW = Duration.ofDays(1);
    private static final long MIN_OOM_BUMP = 100 << 20;
    private static final double OOM_BUMP_RATIO = 1.2;

    /** An instance, and what its workload has learned. Each step changes both. */
    public record Learning(ContainerState instance, AggregateContainerState learned) {
        /** A sample that was polled before changes nothing. */
        public Learning cpu(long millicores, Instant time) {
            ContainerState was = instance;
            return !time.isAfter(was.lastCpu)
                    ? this
                    : new Learning(
                            new ContainerState(
                                    time, was.lastMemory, was.lastOomKill, was.windowEnd, was.peak, was.oomPeak),
                            learned.withCpu(millicores, time));
        }

        public Learning memory(long bytes, Instant time) {
            return time.isBefore(instance.lastMemory) ? this : peak(bytes, time, false);
        }

        public Learning oomKill(long requestBytes, Instant time) {
            if (!time.isAfter(instance.lastOomKill) || time.isBefore(instance.lastMemory.minus(WINDOW))) {
                return this;
            }
            long used = Math.max(requestBytes, instance.peak);
            return new Learning(instance, learned.withOomKill())
                    .peak(Math.max(used + MIN_OOM_BUMP, (long) (OOM_BUMP_RATIO * (double) used)), time, true);
        }

        private Learning peak(long bytes, Instant time, boolean oom) {
            ContainerState was = instance;
            Instant end = requireNonNullElse(was.windowEnd, time);
            long peak = was.peak;
            long oomPeak = was.oomPeak;
            AggregateContainerState next = learned;
            boolean opens = !time.isBefore(end);
            boolean raises = !opens && bytes > was.counted();
            if (opens) {
                end = end.plus(WINDOW.multipliedBy(Duration.between(end, time).dividedBy(WINDOW) + 1));
                peak = 0;
                oomPeak = 0;
            } else if (raises) {
                next = next.withPeak(was.counted(), -1, end);
            }
            if (opens || raises) {
                next = next.withPeak(bytes, 1, end);
                peak = oom ? peak : bytes;
                oomPeak = oom ? bytes : oomPeak;
            }
            return new Learning(
                    new ContainerState(
                            was.lastCpu, oom ? was.lastMemory : time, oom ? time : was.lastOomKill, end, peak, oomPeak),
                    next);
        }
    }

    /** With its peak, if that may still rise. */
    public Histogram addOpenPeak(Histogram open, Instant now) {
        return windowEnd != null && now.isBefore(windowEnd) ? open.plus((double) counted(), 1, windowEnd) : open;
    }

    private long counted() {
        return Math.max(peak, oomPeak);
    }
}
