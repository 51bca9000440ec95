package io.podledger.aggregate.billing;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Units;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What some consumption comes to.
 *
 * @param money by resource, in {@link Money}'s unit
 * @param unpriced what has no rate, as an amount multiplied by milliseconds
 * @param cards the GPUs that have the rate of a card, in parts of one multiplied by milliseconds
 */
public record Cost(Amount money, Amount unpriced, BigInteger cards) {
    public static final Cost NONE = new Cost(Amount.NONE, Amount.NONE);

    /** Among the resources, all that has the rate of a card. */
    public static final String CARD = Units.name(Gpus.NVIDIA);

    /** Stands among the resources for a part of the nodes' idle. */
    public static final String IDLE = "idle";

    /** The same for a part of what the shared namespaces cost. */
    public static final String SHARED = "shared";

    public Cost(Amount money, Amount unpriced) {
        this(money, unpriced, BigInteger.ZERO);
    }

    public Cost plus(Cost other) {
        return other.equals(NONE)
                ? this
                : new Cost(money.plus(other.money), unpriced.plus(other.unpriced), cards.add(other.cards));
    }

    public Cost negated() {
        return new Cost(Amount.NONE.minus(money), Amount.NONE.minus(unpriced), cards.negate());
    }

    /** With the money of only some resources, and all that has no rate. */
    public Cost only(Predicate<String> resources) {
        return new Cost(money.only(resources), unpriced, resources.test(CARD) ? cards : BigInteger.ZERO);
    }

    public BigInteger total() {
        return sum(money);
    }

    public String text() {
        return Money.text(Money.rounded(total()));
    }

    /** By resource. */
    public Map<String, BigDecimal> unpricedHours() {
        var hours = new TreeMap<String, BigDecimal>();
        unpriced.asMap()
                .forEach(
                        (key, millis) -> hours.put(Units.name(key), Consumption.hours(key, new BigDecimal(millis, 3))));
        return hours;
    }

    private static BigInteger sum(Amount parts) {
        return parts.asMap().values().stream().reduce(BigInteger.ZERO, BigInteger::add);
    }
}
