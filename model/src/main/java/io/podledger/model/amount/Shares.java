package io.podledger.model.amount;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The share of a figure that was blind. */
public final class Shares {
    private Shares() {}

    /** Rounded up to six decimals, so that only none is 0. */
    public static BigDecimal of(BigInteger part, BigInteger whole) {
        return whole.signum() <= 0
                ? BigDecimal.ZERO
                : new BigDecimal(part)
                        .divide(new BigDecimal(whole), 6, RoundingMode.UP)
                        .min(BigDecimal.ONE)
                        .stripTrailingZeros();
    }

    public static BigDecimal of(long part, long whole) {
        return of(BigInteger.valueOf(part), BigInteger.valueOf(whole));
    }

    /** By the resource of which the most was. */
    public static BigDecimal of(Amount part, Amount whole) {
        return part.asMap().entrySet().stream()
                .map(resource -> of(resource.getValue(), whole.get(resource.getKey())))
                .reduce(BigDecimal.ZERO, BigDecimal::max);
    }
}
