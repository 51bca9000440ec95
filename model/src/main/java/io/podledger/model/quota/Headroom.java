package io.podledger.model.quota;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.QuotaFacts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/**
 * How one resource of one quota stands, in thousandths of its unit.
 *
 * @param key as amounts are keyed
 * @param used the quota's {@code status.used}
 * @param held our own sum; zero for a key whose objects are not followed
 * @param pending what accepted applications have yet to create
 * @param free negative when overcommitted
 */
public record Headroom(
        String key, BigInteger hard, BigInteger used, BigInteger held, BigInteger pending, BigInteger free) {
    /** The smallest share of its hard limit free comes first. */
    private static final Comparator<Headroom> TIGHTEST_FIRST = Comparator.comparingDouble(
                    (Headroom line) -> line.shareFreeAfter(BigInteger.ZERO))
            .thenComparing(Headroom::key);

    private static final Comparator<Headroom> LEAST_FREE_FIRST =
            Comparator.comparing(Headroom::free).thenComparing(Headroom::hard);
    private static final BigInteger THOUSAND = BigInteger.valueOf(1000);

    /** One for each of the quota's resources, tightest first. */
    public static List<Headroom> of(QuotaFacts quota, QuotaUse use) {
        return of(quota, use.heldIn(quota), use.pendingIn(quota));
    }

    /** From its sums, in thousandths. */
    public static List<Headroom> of(QuotaFacts quota, Amount held, Amount pending) {
        var lines = new ArrayList<Headroom>();
        quota.hard().forEach((name, hard) -> {
            String key = QuotaKeys.ofQuota(name);
            Quantity used = quota.used().get(name);
            BigInteger ours = held.get(key);
            // A quota that was never applied has no status, and so no drift.
            lines.add(of(
                    key, thousandths(key, hard), used == null ? ours : thousandths(key, used), ours, pending.get(key)));
        });
        // "cpu" and "requests.cpu" are one resource, and both limits hold.
        lines.sort(LEAST_FREE_FIRST);
        var keys = new HashSet<String>();
        lines.removeIf(line -> !keys.add(line.key));
        lines.sort(TIGHTEST_FIRST);
        return lines;
    }

    /** Admission goes by status.used; but where we know of more, it soon will too. */
    private static Headroom of(String key, BigInteger hard, BigInteger used, BigInteger held, BigInteger pending) {
        return new Headroom(
                key, hard, used, held, pending, hard.subtract(used.max(held)).subtract(pending));
    }

    /** Pods are always counted, and other keys where they are listed. */
    public BigInteger drift(Collection<String> counted) {
        return QuotaKeys.isAboutPods(key) || counted.contains(key) ? used.subtract(held) : BigInteger.ZERO;
    }

    public double shareFreeAfter(BigInteger more) {
        BigInteger left = free().subtract(more);
        // A limit of zero that nothing asks for forbids a resource, and is no sign of a full namespace.
        return hard.signum() == 0 ? (left.signum() < 0 ? -1 : 1) : left.doubleValue() / hard.doubleValue();
    }

    /** In whole units, within what JSON readers keep exact. */
    public static BigInteger whole(BigInteger thousandths, RoundingMode rounding) {
        if (thousandths.signum() == 0) {
            return thousandths;
        }
        // Nearly all are whole already, and small.
        BigInteger units = thousandths.bitLength() < Long.SIZE && thousandths.longValue() % 1000 == 0
                ? BigInteger.valueOf(thousandths.longValue() / 1000)
                : new BigDecimal(thousandths, 3).setScale(0, rounding).unscaledValue();
        return units.bitLength() <= Amount.CAP.bitLength() - 1
                ? units
                : units.min(Amount.CAP).max(Amount.CAP.negate());
    }

    private static BigInteger thousandths(String key, Quantity quantity) {
        return key.endsWith(".millicpu") ? quantity.millis().multiply(THOUSAND) : quantity.millis();
    }
}
