package io.podledger.model.amount;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.podledger.model.Recent;
import io.podledger.model.Stored;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An exact, non-negative Kubernetes quantity. Equal values are equal however they were spelled. */
@Stored("value")
public record Quantity(BigDecimal value) implements Comparable<Quantity> {
    public static final Quantity ZERO = of(0);

    private static final int MAX_LENGTH = 64;
    private static final BigDecimal MAX = BigDecimal.TEN.pow(30);
    private static final Pattern SYNTAX =
            Pattern.compile("([+-]?(?:\\d+\\.?\\d*|\\.\\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d{1,2}))?");

    private static final Recent<String, Quantity> PARSED = new Recent<>(4096, Quantity::parseAnew);

    public Quantity {
        value = value.stripTrailingZeros();
    }

    public static Quantity of(long units) {
        return new Quantity(BigDecimal.valueOf(units));
    }

    /** Throws IllegalArgumentException, with a message that does not quote the text. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Quantity parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("expected a quantity of at most " + MAX_LENGTH + " characters");
        }
        return PARSED.get(text);
    }

    private static Quantity parseAnew(String text) {
        Matcher parts = SYNTAX.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected a quantity, such as 500m or 2Gi");
        }
        BigDecimal value = new BigDecimal(parts.group(1));
        if (parts.group(2) != null) {
            value = value.multiply(BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(parts.group(2)) + 1));
        } else if (parts.group(3) != null) {
            value = value.scaleByPowerOfTen(3 * ("num kMGTPE".indexOf(parts.group(3)) - 3));
        } else if (parts.group(4) != null) {
            value = value.scaleByPowerOfTen(Integer.parseInt(parts.group(4)));
        }
        if (value.signum() < 0 || value.compareTo(MAX) > 0) {
            throw new IllegalArgumentException("expected a quantity from 0 to 1e30");
        }
        return new Quantity(value).roundedUp(9);
    }

    /** The precision at which the API server stores resources. */
    public Quantity toMilliPrecision() {
        return roundedUp(3);
    }

    private Quantity roundedUp(int decimals) {
        return value.scale() <= decimals ? this : new Quantity(value.setScale(decimals, RoundingMode.CEILING));
    }

    public BigInteger units() {
        return scaled(0);
    }

    public BigInteger millis() {
        return scaled(3);
    }

    public BigInteger nanos() {
        return scaled(9);
    }

    private BigInteger scaled(int decimals) {
        return value.setScale(decimals, RoundingMode.CEILING).unscaledValue();
    }

    public Quantity plus(Quantity other) {
        return new Quantity(value.add(other.value));
    }

    public Quantity max(Quantity other) {
        return compareTo(other) >= 0 ? this : other;
    }

    public boolean isZero() {
        return value.signum() == 0;
    }

    @Override
    public int compareTo(Quantity other) {
        return value.compareTo(other.value);
    }

    @JsonValue
    @Override
    public String toString() {
        return value.toPlainString();
    }
}
