package io.podledger.model.output;

import io.podledger.model.Amount;
import io.podledger.model.Units;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;

/**
 * Resources held over time.
 *
 * @param resourceSeconds exact, keyed as an amount is. As text, since such sums outgrow what JSON readers keep exact
 * @param coreHours this and the next two are the same figures, rounded to six decimals
 */
public record Consumption(
        Map<String, String> resourceSeconds, BigDecimal coreHours, BigDecimal gibHours, BigDecimal gpuHours) {
    private static final BigDecimal SECONDS_PER_HOUR = BigDecimal.valueOf(3600);

    /** From an amount multiplied by the milliseconds for which it was held. */
    public static Consumption of(Amount milliseconds) {
        BigInteger gpus = milliseconds.asMap().entrySet().stream()
                .filter(entry -> entry.getKey().endsWith("/gpu"))
                .map(Map.Entry::getValue)
                .reduce(BigInteger.ZERO, BigInteger::add);
        return new Consumption(
                seconds(milliseconds),
                hours(Amount.CPU, new BigDecimal(milliseconds.get(Amount.CPU), 3)),
                hours(Amount.MEMORY, new BigDecimal(milliseconds.get(Amount.MEMORY), 3)),
                hours("", new BigDecimal(gpus, 3)));
    }

    public static Map<String, String> seconds(Amount milliseconds) {
        var seconds = new TreeMap<String, String>();
        milliseconds
                .asMap()
                .forEach((key, value) -> seconds.put(
                        key, new BigDecimal(value, 3).stripTrailingZeros().toPlainString()));
        return seconds;
    }

    /** In hours of cores, of GiB, or of whatever else the key counts. */
    public static BigDecimal hours(String key, BigDecimal seconds) {
        long unit = key.endsWith(".millicpu") ? 1000 : Units.isBytes(key) ? 1L << 30 : 1;
        BigDecimal hours = seconds.divide(
                        SECONDS_PER_HOUR.multiply(BigDecimal.valueOf(unit)), 6, RoundingMode.HALF_EVEN)
                .stripTrailingZeros();
        return hours.setScale(Math.max(0, hours.scale()), RoundingMode.UNNECESSARY);
    }
}
