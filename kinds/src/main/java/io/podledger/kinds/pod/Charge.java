package io.podledger.kinds.pod;

import io.podledger.model.Recent;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.QuotaKeys;

/**
 * The result of a {@link PodCharge}.
 *
 * @param roundedUp the thousandths by which {@code held} is more than the exact charge
 */
record Charge(Amount held, Amount roundedUp) {
    private static final Recent<PodSpec, Charge> RECENT = new Recent<>(1024, spec -> of(PodCharge.of(spec)));

    /** For a pod that is not being resized, whose spec alone decides. */
    static Charge of(PodSpec spec) {
        return spec.isSmall() ? RECENT.get(spec) : of(PodCharge.of(spec));
    }

    static Charge of(PodCharge charge) {
        return new Charge(charge.amount(), QuotaKeys.roundedUp(charge.total()));
    }
}
