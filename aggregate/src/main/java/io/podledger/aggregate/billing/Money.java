package io.podledger.aggregate.billing;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Money is exact while it is added up: an integer of a unit in which any rate times any resource-millisecond is whole. */
public final class Money {
    static final int RATE_DECIMALS = 12;

    /** What is shown. */
    private static final int DECIMALS = 9;

    private static final BigInteger MILLI = BigInteger.valueOf(1000);
    private static final BigInteger GIBI = BigInteger.ONE.shiftLeft(30);
    private static final BigDecimal ONE =
            new BigDecimal(MILLI.multiply(GIBI).multiply(BigInteger.valueOf(3_600_000)), -RATE_DECIMALS);

    private Money() {}

    /** For one of the key's own unit, held for a millisecond. */
    static BigInteger perMillisecond(String key, BigDecimal hourly) {
        BigInteger rate = hourly.movePointRight(RATE_DECIMALS).toBigIntegerExact();
        return rate.multiply(key.equals(Amount.CPU) ? GIBI : Units.isBytes(key) ? MILLI : MILLI.multiply(GIBI));
    }

    public static BigDecimal rounded(BigInteger exact) {
        return new BigDecimal(exact).divide(ONE, DECIMALS, RoundingMode.HALF_EVEN);
    }

    /** For putting sums in order, and never for showing one. */
    public static double roughly(BigInteger exact) {
        return exact.doubleValue() / ONE.doubleValue();
    }

    public static String text(BigDecimal money) {
        return money.stripTrailingZeros().toPlainString();
    }
}
