package io.podledger.aggregate.advice;

import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Estimate;
import java.util.function.LongFunction;

/** Works out what VPA would recommend for one container, with its default settings. */
public final class Estimator {
    private static final double MARGIN = 0.15;
    private static final double MOST = 1e14;
    private static final Estimate NONE = new Estimate(Amount.NONE, Amount.NONE, Amount.NONE, Amount.NONE);

    private Estimator() {}

    /** The least that a pod is given is shared among its recommended containers. */
    public static Estimate of(AggregateContainerState learned, int containers, VpaFacts.Policy policy) {
        Estimate both = NONE;
        for (ScaledResource resource : ScaledResource.values()) {
            if (policy.controlledResources().contains(resource.toString())) {
                both = sum(both, of(resource, learned, containers, policy));
            }
        }
        return both;
    }

    private static Estimate of(
            ScaledResource resource, AggregateContainerState learned, int containers, VpaFacts.Policy policy) {
        double confidence = learned.confidence();
        long floor = resource.podMinimum() / containers;
        long target = Math.max(floor, withMargin(resource, learned, 0.9));
        long lower =
                Math.max(floor, scaled(withMargin(resource, learned, 0.5), StrictMath.pow(1 + 0.001 / confidence, -2)));
        long upper = Math.max(floor, scaled(withMargin(resource, learned, 0.95), 1 + 1 / confidence));
        long least = resource.of(policy.minAllowed());
        long most = resource.of(policy.maxAllowed());
        LongFunction<Amount> allowed =
                value -> Amount.of(resource.key(), Math.min(Math.max(value, least), most == 0 ? Long.MAX_VALUE : most));
        return new Estimate(
                allowed.apply(target), allowed.apply(lower), allowed.apply(upper), Amount.of(resource.key(), target));
    }

    private static long withMargin(ScaledResource resource, AggregateContainerState learned, double share) {
        long base = (long)
                (resource == ScaledResource.CPU
                        ? learned.cpu().percentile(share) * 1000
                        : learned.memory().percentile(share));
        return base + scaled(base, MARGIN);
    }

    private static long scaled(long value, double factor) {
        return (long) Math.min(MOST, (double) value * factor);
    }

    private static Estimate sum(Estimate one, Estimate other) {
        return new Estimate(
                one.target().plus(other.target()),
                one.lowerBound().plus(other.lowerBound()),
                one.upperBound().plus(other.upperBound()),
                one.uncappedTarget().plus(other.uncappedTarget()));
    }
}
