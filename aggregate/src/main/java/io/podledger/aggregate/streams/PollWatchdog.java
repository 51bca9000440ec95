package io.podledger.aggregate.streams;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** Tells whether a stream thread has stopped polling. Streams has thousands of metrics, so it keeps its few at hand. */
final class PollWatchdog {
    private static final Duration STUCK_AFTER = Duration.ofMinutes(5);

    private final Supplier<Collection<? extends Metric>> all;
    private volatile List<Metric> secondsSincePoll;

    /** A thread has its consumer, and that its metrics, from the time that it is made. */
    PollWatchdog(Supplier<Collection<? extends Metric>> all) {
        this.all = all;
        secondsSincePoll = pick(all.get());
        if (secondsSincePoll.isEmpty()) {
            throw new IllegalStateException("Kafka's consumer no longer says when it last polled");
        }
    }

    boolean isStuck() {
        if (!anyIsOld()) {
            return false;
        }
        // That thread may have been replaced.
        List<Metric> current = pick(all.get());
        secondsSincePoll = current.isEmpty() ? secondsSincePoll : current;
        return anyIsOld();
    }

    static boolean isOfAMainConsumer(MetricName name) {
        return !name.tags().getOrDefault("client-id", "").endsWith("restore-consumer");
    }

    private boolean anyIsOld() {
        return secondsSincePoll.stream()
                .anyMatch(metric -> metric.metricValue() instanceof Number seconds
                        && seconds.longValue() > STUCK_AFTER.toSeconds());
    }

    private static List<Metric> pick(Collection<? extends Metric> metrics) {
        return metrics.stream()
                .filter(metric -> metric.metricName().name().equals("last-poll-seconds-ago")
                        && isOfAMainConsumer(metric.metricName()))
                .map(Metric.class::cast)
                .toList();
    }
}
