package io.podledger.aggregate.advice;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Sums;
import io.podledger.model.event.PodSample;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The sum of some pods' samples, exact until it is shown. A figure that none of them had is absent.
 *
 * @param oldest the time of the oldest sample in it
 */
@Stored("pods nanocores bytes oldest")
public record Use(
        long pods, @Nullable Long nanocores, @Nullable Long bytes, Instant oldest) {
    /** As the API gives it, beside the audited figures. Unlike in those, a zero is kept. */
    public record Shown(Map<String, Long> measured, Instant measuredAt, long measuredAgeSeconds) {}

    public static Use of(PodSample pod) {
        return new Use(
                1,
                PodSample.sum(pod.containers(), PodSample.Part::nanocores),
                PodSample.sum(pod.containers(), PodSample.Part::bytes),
                pod.timestamp());
    }

    public Use plus(Use other) {
        return new Use(
                pods + other.pods,
                Sums.plusKnown(nanocores, other.nanocores),
                Sums.plusKnown(bytes, other.bytes),
                oldest.isBefore(other.oldest) ? oldest : other.oldest);
    }

    public Shown shownAt(Instant now) {
        var measured = new TreeMap<>(Map.of(Amount.PODS, pods));
        if (nanocores != null) {
            measured.put(Amount.CPU, Sums.millicores(nanocores));
        }
        if (bytes != null) {
            measured.put(Amount.MEMORY, bytes);
        }
        return new Shown(
                measured, oldest, Math.max(0, Duration.between(oldest, now).toSeconds()));
    }
}
