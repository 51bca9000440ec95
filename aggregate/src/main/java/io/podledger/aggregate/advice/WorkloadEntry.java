package io.podledger.aggregate.advice;

import io.podledger.kinds.spark.SparkSize;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.PodSample;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What has been learned of one workload.
 *
 * @param polledAt its latest poll
 * @param podsPolled how many of its pods that has brought so far
 * @param recentRuns the latest Spark runs, so that each is counted once
 * @param shapes by role, how Spark last divided a pod's memory
 */
@Stored("workload polledAt podsPolled containers runs recentRuns shapes")
record WorkloadEntry(
        AppRef workload,
        Instant polledAt,
        long podsPolled,
        Map<String, Line> containers,
        long runs,
        List<String> recentRuns,
        Map<String, SparkSize.Shape> shapes) {
    /**
     * One container.
     *
     * @param touchedAt its latest sample or OOM kill
     */
    @Stored("learned round touchedAt")
    public record Line(AggregateContainerState learned, Round round, Instant touchedAt) {
        static final Line NEW = new Line(AggregateContainerState.NOTHING, Round.at(Instant.EPOCH), Instant.EPOCH);
    }

    /**
     * The pods that had a container in the last poll in which any did.
     *
     * @param earlierPods the sum of the pods of so many {@code earlierPolls}
     */
    @Stored("polledAt pods requests openPeaks earlierPods earlierPolls")
    public record Round(
            Instant polledAt, long pods, Amount requests, Histogram openPeaks, long earlierPods, long earlierPolls) {
        /** A day of them. Then those so far count half. */
        private static final int POLLS_REMEMBERED = 2880;

        static Round at(Instant polledAt) {
            return new Round(polledAt, 0, Amount.NONE, Histogram.empty(Histogram.Scale.BYTES), 0, 0);
        }

        /** How many it has on average while it has any. */
        long usualPods() {
            return Math.round((double) (earlierPods + pods) / (double) (earlierPolls + 1));
        }

        private Round next(Instant poll) {
            int weight = earlierPolls < POLLS_REMEMBERED ? 1 : 2;
            return new Round(
                    poll,
                    0,
                    Amount.NONE,
                    Histogram.empty(Histogram.Scale.BYTES),
                    (earlierPods + pods) / weight,
                    (earlierPolls + Math.min(1, pods)) / weight);
        }

        Round with(Instant poll, PodSample.Part container, ContainerState instance) {
            Round before = poll.equals(polledAt) ? this : next(poll);
            Amount requested = Amount.of(Amount.CPU, container.requestMillicpu())
                    .plus(Amount.of(Amount.MEMORY, container.requestBytes()));
            return new Round(
                    poll,
                    before.pods + 1,
                    before.requests.plus(requested),
                    instance.addOpenPeak(before.openPeaks, poll),
                    before.earlierPods,
                    before.earlierPolls);
        }
    }

    static WorkloadEntry empty(AppRef workload) {
        return new WorkloadEntry(workload, Instant.EPOCH, 0, Map.of(), 0, List.of(), Map.of());
    }

    WorkloadEntry with(Map<String, Line> changed) {
        return new WorkloadEntry(workload, polledAt, podsPolled, changed, runs, recentRuns, shapes);
    }
}
