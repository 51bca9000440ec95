package io.podledger.aggregate.advice;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.autoscaler.HpaFacts;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Sums;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an HPA makes of its pods' metrics.
 *
 * @param utilization the ready pods' use, as a percentage of their requests
 * @param averageValue their use, for each
 * @param proposedReplicas what this metric alone asks for, before the HPA's bounds and its stabilisation
 * @param reason why the HPA would compute nothing
 */
public record Utilisation(
        @Nullable Long utilization,
        @Nullable Long averageValue,
        @Nullable Long proposedReplicas,
        @Nullable String reason) {
    private static final double DEFAULT_TOLERANCE = 0.1;

    /** What an HPA aims at, and how many pods there are now. */
    public record Goal(HpaFacts hpa, HpaFacts.Metric metric, long replicas) {
        boolean tolerates(double ratio) {
            return 1 - tolerance(hpa.toleranceDown()) <= ratio && ratio <= 1 + tolerance(hpa.toleranceUp());
        }

        private static double tolerance(@Nullable Quantity set) {
            return set == null ? DEFAULT_TOLERANCE : set.value().doubleValue();
        }
    }

    /** A pod's part in a sum, in thousandths of a core or of a byte, as the HPA counts. */
    private record Share(BigInteger value, BigInteger request) {
        Share at(long percent) {
            return new Share(request.multiply(BigInteger.valueOf(percent)).divide(BigInteger.valueOf(100)), request);
        }
    }

    public static Utilisation of(List<PodMetric> pods, ScaledResource resource, @Nullable Goal goal) {
        List<Share> ready = shares(pods, PodMetric.State.READY, resource);
        if (ready.isEmpty()) {
            return new Utilisation(null, null, null, pods.isEmpty() ? "no pod matches" : "no ready pod has a sample");
        }
        long average = Sums.bounded(mean(ready).divide(thousandths(1, resource)));
        String problem = pods.stream()
                .filter(pod -> pod.request() == null)
                .findFirst()
                .map(pod -> "a container of pod " + pod.name() + " has no " + resource + " request")
                .orElse(sum(ready, Share::request).signum() == 0 ? "the ready pods request no " + resource : null);
        Long percent = problem == null ? Long.valueOf(percent(ready)) : null;
        Long wantedPercent = goal == null ? null : goal.metric.averageUtilization();
        Quantity wantedValue = goal == null ? null : goal.metric.averageValue();
        if (goal != null && wantedValue != null && !wantedValue.isZero()) {
            BigInteger wanted = wantedValue.millis();
            long replicas = replicas(
                    pods,
                    resource,
                    goal,
                    shares -> mean(shares).doubleValue() / wanted.doubleValue(),
                    share -> new Share(wanted, share.request));
            return new Utilisation(percent, average, replicas, null);
        } else if (goal != null && wantedPercent != null && wantedPercent > 0 && percent != null) {
            long replicas = replicas(
                    pods,
                    resource,
                    goal,
                    shares -> (double) percent(shares) / (double) wantedPercent,
                    share -> share.at(Math.max(100, wantedPercent)));
            return new Utilisation(percent, average, replicas, null);
        }
        return new Utilisation(percent, average, null, problem);
    }

    /** Pods with no usable sample are taken to argue against the change that the others ask for. */
    private static long replicas(
            List<PodMetric> pods,
            ScaledResource resource,
            Goal goal,
            ToDoubleFunction<List<Share>> ratioOf,
            UnaryOperator<Share> busy) {
        var counted = new ArrayList<>(shares(pods, PodMetric.State.READY, resource));
        int ready = counted.size();
        double first = ratioOf.applyAsDouble(counted);
        List<Share> missing = shares(pods, PodMetric.State.MISSING, resource);
        if (first < 1) {
            missing.forEach(share -> counted.add(busy.apply(share)));
        } else if (first > 1) {
            Stream.concat(missing.stream(), shares(pods, PodMetric.State.UNREADY, resource).stream())
                    .forEach(share -> counted.add(share.at(0)));
        }
        double ratio = ratioOf.applyAsDouble(counted);
        long proposed = (long) Math.min(Integer.MAX_VALUE, Math.ceil(ratio * counted.size()));
        boolean against = counted.size() > ready
                && ((first < 1) != (ratio < 1) || (ratio < 1 ? proposed > goal.replicas : proposed < goal.replicas));
        return goal.tolerates(ratio) || against ? goal.replicas : proposed;
    }

    private static List<Share> shares(List<PodMetric> pods, PodMetric.State state, ScaledResource resource) {
        return pods.stream()
                .filter(pod -> pod.state() == state)
                .map(pod -> new Share(
                        thousandths(requireNonNullElse(pod.value(), 0L), resource),
                        thousandths(requireNonNullElse(pod.request(), 0L), resource)))
                .toList();
    }

    private static BigInteger thousandths(long value, ScaledResource resource) {
        return BigInteger.valueOf(value).multiply(BigInteger.valueOf(resource == ScaledResource.CPU ? 1 : 1000));
    }

    private static long percent(List<Share> shares) {
        return Sums.bounded(
                sum(shares, Share::value).multiply(BigInteger.valueOf(100)).divide(sum(shares, Share::request)));
    }

    private static BigInteger mean(List<Share> shares) {
        return sum(shares, Share::value).divide(BigInteger.valueOf(shares.size()));
    }

    private static BigInteger sum(List<Share> shares, Function<Share, BigInteger> part) {
        return shares.stream().map(part).reduce(BigInteger.ZERO, BigInteger::add);
    }
}
