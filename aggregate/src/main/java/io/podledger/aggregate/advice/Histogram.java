package io.podledger.aggregate.advice;

import io.podledger.model.Stored;
import io.podledger.model.output.Checkpoint;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;

/**
 * VPA's decaying histogram. Instead of old weights shrinking, new ones grow: they double each day after the reference.
 *
 * @param weights by bucket; those that are empty are left out
 */
@Stored("scale reference weights")
public record Histogram(Scale scale, Instant reference, Map<Integer, Double> weights) {
    private static final int LAST_BUCKET = 175;
    private static final double RATIO = 1.05;
    private static final double EPSILON = 1e-4;
    private static final Duration HALF_LIFE = Duration.ofDays(1);
    private static final int MAX_DOUBLINGS = 100;
    private static final int HEAVIEST_SAVED = 10_000;

    public enum Scale {
        CORES(0.01),
        BYTES(1e7);

        private final double firstWidth;

        Scale(double firstWidth) {
            this.firstWidth = firstWidth;
        }

        // StrictMath, so that every machine draws the same edges.
        double start(int bucket) {
            return firstWidth * (StrictMath.pow(RATIO, bucket) - 1) / (RATIO - 1);
        }

        int bucket(double value) {
            return value < firstWidth
                    ? 0
                    : (int) Math.min(
                            LAST_BUCKET, StrictMath.log(value * (RATIO - 1) / firstWidth + 1) / StrictMath.log(RATIO));
        }
    }

    public static Histogram empty(Scale scale) {
        return new Histogram(scale, Instant.EPOCH, Map.of());
    }

    /** A negative weight takes a sample out again. */
    public Histogram plus(double value, double weight, Instant time) {
        Histogram base = time.isAfter(reference.plus(HALF_LIFE.multipliedBy(MAX_DOUBLINGS)))
                ? referredTo(time.plus(HALF_LIFE.dividedBy(2)).truncatedTo(ChronoUnit.DAYS))
                : this;
        var changed = new TreeMap<>(base.weights);
        add(changed, scale.bucket(value), weight * growth(base.reference, time));
        return new Histogram(scale, base.reference, changed);
    }

    public Histogram minus(Histogram other) {
        var changed = new TreeMap<>(weights);
        other.referredTo(reference).weights.forEach((bucket, weight) -> add(changed, bucket, -weight));
        return new Histogram(scale, reference, changed);
    }

    /** The end of the bucket in which that share of the weight is reached. */
    public double percentile(double share) {
        double threshold = share * total();
        double sum = 0;
        int found = -1;
        for (var bucket : new TreeMap<>(weights).entrySet()) {
            if (bucket.getValue() >= EPSILON && (found < 0 || sum < threshold)) {
                found = bucket.getKey();
            }
            sum += bucket.getValue();
        }
        return found < 0 ? 0 : scale.start(Math.min(found + 1, LAST_BUCKET));
    }

    Checkpoint.SavedHistogram saved() {
        double heaviest =
                weights.values().stream().mapToDouble(weight -> weight).max().orElse(1);
        var saved = new TreeMap<String, Long>();
        weights.forEach(
                (bucket, weight) -> saved.put(bucket.toString(), Math.round(weight * (HEAVIEST_SAVED / heaviest))));
        saved.values().removeIf(weight -> weight == 0);
        return new Checkpoint.SavedHistogram(reference.equals(Instant.EPOCH) ? null : reference, total(), saved);
    }

    /** A bucket that VPA does not have is passed over. */
    static Histogram loaded(Scale scale, Checkpoint.SavedHistogram saved) {
        var weights = new TreeMap<Integer, Double>();
        saved.bucketWeights().forEach((bucket, weight) -> {
            if (bucket.matches("\\d{1,3}") && Integer.parseInt(bucket) <= LAST_BUCKET && weight > 0) {
                weights.put(Integer.valueOf(bucket), (double) weight);
            }
        });
        double sum = weights.values().stream().reduce(0.0, Double::sum);
        weights.replaceAll((bucket, weight) -> weight * saved.totalWeight() / sum);
        return saved.referenceTimestamp() == null || !(saved.totalWeight() > 0 && Double.isFinite(saved.totalWeight()))
                ? empty(scale)
                : new Histogram(scale, saved.referenceTimestamp(), weights);
    }

    private double total() {
        return new TreeMap<>(weights).values().stream().reduce(0.0, Double::sum);
    }

    private Histogram referredTo(Instant next) {
        var scaled = new TreeMap<>(weights);
        scaled.replaceAll((bucket, weight) -> weight * growth(next, reference));
        scaled.values().removeIf(weight -> weight == 0);
        return new Histogram(scale, next, scaled);
    }

    private static void add(Map<Integer, Double> weights, int bucket, double change) {
        double before = weights.getOrDefault(bucket, 0.0);
        // What a subtraction leaves of a large weight is rounding error.
        if (change < 0 && before + change < Math.max(EPSILON, before * 1e-12)) {
            weights.remove(bucket);
        } else {
            weights.put(bucket, before + change);
        }
    }

    private static double growth(Instant from, Instant to) {
        return StrictMath.pow(2, (double) (to.toEpochMilli() - from.toEpochMilli()) / HALF_LIFE.toMillis());
    }
}
