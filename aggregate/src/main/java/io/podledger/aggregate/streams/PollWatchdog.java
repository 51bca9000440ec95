package io.podledger.aggregate.streams;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;

/** Tells whether a stream thread has stopped polling. Streams has thousands of metrics, so it picks its few once. */
final class PollWatchdog {
    private static final Duration STUCK_AFTER = Duration.ofMinutes(5);

    private final List<Metric> secondsSincePoll;

    /** A thread has its consumer, and that its metrics, from the time that it is made. */
    PollWatchdog(Collection<? extends Metric> metrics) {
        secondsSincePoll = metrics.stream()
                .filter(metric -> metric.metricName().name().equals("last-poll-seconds-ago")
                        && isOfAMainConsumer(metric.metricName()))
                .map(Metric.class::cast)
                .toList();
        if (secondsSincePoll.isEmpty()) {
            throw new IllegalStateException("Kafka's consumer no longer says when it last polled");
        }
    }

    boolean isStuck() {
        return secondsSincePoll.stream()
                .anyMatch(metric -> metric.metricValue() instanceof Number seconds
                        && seconds.longValue() > STUCK_AFTER.toSeconds());
    }

    static boolean isOfAMainConsumer(MetricName name) {
        return !name.tags().getOrDefault("client-id", "").endsWith("restore-consumer");
    }
}
