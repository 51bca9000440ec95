package io.podledger.model.amount;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Resources held over time.
 *
 * @param resourceSeconds exact, keyed as an amount is. As text, since such sums outgrow what JSON readers keep exact
 * @param coreHours this and the next two are the same figures, rounded to six decimals; GPUs are physical cards
 * @param cost of what was placed, where there are prices
 * @param costs the same, by resource
 * @param unpriced the hours of each resource that has no rate
 * @param pricedGpuHours the cards that are behind the cost of {@code nvidia.com/gpu}
 */
public record Consumption(
        Map<String, String> resourceSeconds,
        BigDecimal coreHours,
        BigDecimal gibHours,
        BigDecimal gpuHours,
        @Nullable String cost,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> costs,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, BigDecimal> unpriced,
        @Nullable BigDecimal pricedGpuHours) {

    private static final BigDecimal SECONDS_PER_HOUR = BigDecimal.valueOf(3600);

    /** From an amount multiplied by the milliseconds for which it was held. */
    public static Consumption of(Amount milliseconds) {

        return new Consumption(
                seconds(milliseconds.without(Gpus.CORRECTION)),
                hours(Amount.CPU, new BigDecimal(milliseconds.get(Amount.CPU), 3)),
                hours(Amount.MEMORY, new BigDecimal(milliseconds.get(Amount.MEMORY), 3)),
                cardHours(Gpus.partsIn(milliseconds)),
                null,
                Map.of(),
                Map.of(),
                null);
    }

    public Consumption costing(String total, Map<String, String> byResource, Map<String, BigDecimal> noRate) {
        return new Consumption(resourceSeconds, coreHours, gibHours, gpuHours, total, byResource, noRate, null);
    }

    public Consumption withPricedCards(BigInteger partMillis) {
        return new Consumption(
                resourceSeconds, coreHours, gibHours, gpuHours, cost, costs, unpriced, cardHours(partMillis));
    }

    private static BigDecimal cardHours(BigInteger partMillis) {
        return hours(new BigDecimal(partMillis, 3), Gpus.PARTS.longValueExact());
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
        return hours(seconds, key.endsWith(".millicpu") ? 1000 : Units.isBytes(key) ? 1L << 30 : 1);
    }

    private static BigDecimal hours(BigDecimal seconds, long unit) {
        BigDecimal hours = seconds.divide(
                        SECONDS_PER_HOUR.multiply(BigDecimal.valueOf(unit)), 6, RoundingMode.HALF_EVEN)
                .stripTrailingZeros();
        return hours.setScale(Math.max(0, hours.scale()), RoundingMode.UNNECESSARY);
    }
}
