package io.podledger.model.quota;

import io.podledger.model.Amount;
import io.podledger.model.Quantity;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.rules.QuotaKeys;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * How one resource of one quota stands, in thousandths of its unit.
 *
 * @param key as amounts are keyed
 * @param used the quota's {@code status.used}
 * @param held our own sum; zero for a key that is not about pods
 * @param pending what accepted applications have yet to create
 */
record Headroom(String key, BigInteger hard, BigInteger used, BigInteger held, BigInteger pending) {
    /** The smallest share of its hard limit free comes first. */
    static final Comparator<Headroom> TIGHTEST_FIRST = Comparator.comparingDouble(
                    (Headroom line) -> line.shareFreeAfter(BigInteger.ZERO))
            .thenComparing(Headroom::key);

    private static final BigInteger THOUSAND = BigInteger.valueOf(1000);

    /** One for each of the quota's resources, tightest first. */
    static List<Headroom> of(QuotaFacts quota, QuotaUse use) {
        Amount held = use.heldIn(quota);
        Amount pending = use.pendingIn(quota);
        var lines = new HashMap<String, Headroom>();
        new TreeMap<>(quota.hard()).forEach((name, hard) -> {
            String key = QuotaKeys.ofQuota(name);
            Quantity used = quota.used().get(name);
            // A quota that was never applied has no status, and so no drift.
            var line = new Headroom(
                    key,
                    thousandths(key, hard),
                    used == null ? held.get(key) : thousandths(key, used),
                    held.get(key),
                    pending.get(key));
            // "cpu" and "requests.cpu" are one resource, and both limits hold.
            lines.merge(key, line, BinaryOperator.minBy(Comparator.comparing(Headroom::free)));
        });
        return lines.values().stream().sorted(TIGHTEST_FIRST).toList();
    }

    /** Admission goes by status.used; but where we know of more, it soon will too. Negative when overcommitted. */
    BigInteger free() {
        return hard.subtract(used.max(held)).subtract(pending);
    }

    BigInteger drift() {
        return QuotaKeys.isAboutPods(key) ? used.subtract(held) : BigInteger.ZERO;
    }

    double shareFreeAfter(BigInteger more) {
        BigInteger left = free().subtract(more);
        return hard.signum() == 0 ? left.signum() : left.doubleValue() / hard.doubleValue();
    }

    /** In whole units, within what JSON readers keep exact. */
    static BigInteger whole(BigInteger thousandths, RoundingMode rounding) {
        BigInteger units = new BigDecimal(thousandths, 3).setScale(0, rounding).unscaledValue();
        return units.bitLength() <= Amount.CAP.bitLength() - 1
                ? units
                : units.min(Amount.CAP).max(Amount.CAP.negate());
    }

    private static BigInteger thousandths(String key, Quantity quantity) {
        return key.endsWith(".millicpu") ? quantity.millis().multiply(THOUSAND) : quantity.millis();
    }
}
