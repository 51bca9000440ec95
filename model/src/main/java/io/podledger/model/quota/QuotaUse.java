package io.podledger.model.quota;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.QuotaFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * What pods hold, and what is yet to come, summed by class of pod. A namespace has few classes, so any quota's sum
 * can be had from this, however many pods there are and whenever the quota appears.
 */
@Stored("shares")
public record QuotaUse(List<Share> shares) {
    public static final QuotaUse NONE = new QuotaUse(List.of());

    /** ResourceQuota's key for every stored pod, ended or not. */
    public static final String STORED_PODS = "count/pods";

    private static final Amount ONE_STORED = Amount.of(STORED_PODS, 1);
    private static final int THOUSANDTHS = 1000;

    /**
     * The sum of one class.
     *
     * @param roundedUp Kubernetes sums fractions of a byte exactly; these thousandths undo our rounding of each pod
     */
    @Stored("podClass held roundedUp pending")
    public record Share(PodClass podClass, Amount held, Amount roundedUp, Amount pending) {
        private Share with(Share other, BinaryOperator<Amount> operator) {
            return new Share(
                    podClass,
                    operator.apply(held, other.held),
                    operator.apply(roundedUp, other.roundedUp),
                    operator.apply(pending, other.pending));
        }

        private boolean isEmpty() {
            return held.isEmpty() && pending.isEmpty();
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static QuotaUse of(Share[] shares) {
        return new QuotaUse(List.of(shares));
    }

    @JsonValue
    @Override
    public List<Share> shares() {
        return shares;
    }

    public static QuotaUse ofStoredPod(PodClass podClass, Amount held, Amount roundedUp) {
        return new QuotaUse(
                List.of(new Share(podClass, podClass.claim() ? held : held.plus(ONE_STORED), roundedUp, Amount.NONE)));
    }

    /** Objects of other kinds than pods, by the keys that count them. */
    public static QuotaUse ofObjects(Amount counts) {
        // Quotas have two keys for their own number.
        return ofClaim(
                PodClass.ofClaim(List.of()),
                counts.plus(Amount.of(
                        "resourcequotas", counts.get("count/resourcequotas").longValue())));
    }

    public static QuotaUse ofClaim(PodClass claimClass, Amount held) {
        return held.isEmpty() ? NONE : ofStoredPod(claimClass, held, Amount.NONE);
    }

    /** What exists, which is all that the API server knows of. */
    public QuotaUse withoutPending() {
        return new QuotaUse(shares.stream()
                .filter(share -> !share.held.isEmpty())
                .map(share -> new Share(share.podClass, share.held, share.roundedUp, Amount.NONE))
                .toList());
    }

    public static QuotaUse pending(PodClass podClass, Amount amount) {
        return amount.isEmpty()
                ? NONE
                : new QuotaUse(List.of(new Share(
                        podClass,
                        Amount.NONE,
                        Amount.NONE,
                        amount.plus(
                                Amount.of(STORED_PODS, amount.get(Amount.PODS).longValueExact())))));
    }

    public QuotaUse plus(QuotaUse other) {
        return shares.isEmpty() ? other : combine(other, Amount::plus);
    }

    public QuotaUse max(QuotaUse other) {
        return combine(other, Amount::max);
    }

    public QuotaUse minus(QuotaUse other) {
        return combine(other, Amount::minus);
    }

    public QuotaUse times(long factor) {
        return new QuotaUse(shares.stream()
                .map(share -> share.with(share, (amount, same) -> amount.times(factor)))
                .toList());
    }

    /** In thousandths of each key's unit, which is exact. */
    public Amount heldIn(QuotaFacts quota) {
        return sum(quota, share -> share.held.times(THOUSANDTHS).minus(share.roundedUp));
    }

    /** In thousandths. */
    public Amount pendingIn(QuotaFacts quota) {
        return sum(quota, share -> share.pending.times(THOUSANDTHS));
    }

    private Amount sum(QuotaFacts quota, Function<Share, Amount> part) {
        Amount sum = Amount.NONE;
        for (Share share : shares) {
            sum = quota.scopes().isEmpty() || share.podClass.isIn(quota) ? sum.plus(part.apply(share)) : sum;
        }
        return sum;
    }

    private QuotaUse combine(QuotaUse other, BinaryOperator<Amount> operator) {
        if (other.shares.isEmpty()) {
            return this;
        }
        if (shares.size() == 1
                && other.shares.size() == 1
                && shares.get(0).podClass.equals(other.shares.get(0).podClass)) {
            Share only = shares.get(0).with(other.shares.get(0), operator);
            return only.isEmpty() ? NONE : new QuotaUse(List.of(only));
        }
        var sum = new ArrayList<>(shares);
        for (Share share : other.shares) {
            int at = 0;
            while (at < sum.size() && !sum.get(at).podClass.equals(share.podClass)) {
                at++;
            }
            if (at == sum.size()) {
                sum.add(new Share(share.podClass, Amount.NONE, Amount.NONE, Amount.NONE));
            }
            sum.set(at, sum.get(at).with(share, operator));
        }
        sum.removeIf(Share::isEmpty);
        return new QuotaUse(sum);
    }
}
