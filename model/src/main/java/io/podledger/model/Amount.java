package io.podledger.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Integers keyed as ResourceQuota keys them, cpu in millicores. Zeros are left out, and sums never wrap. */
public final class Amount {
    public static final String PODS = "pods";
    public static final String CPU = "requests.millicpu";
    public static final String MEMORY = "requests.memory";

    public static final Amount NONE = new Amount(new TreeMap<>());
    public static final Amount ONE_POD = of(PODS, 1);

    /** The largest integer that every JSON reader keeps exact. */
    public static final BigInteger CAP = BigInteger.TWO.pow(53).subtract(BigInteger.ONE);

    private final SortedMap<String, BigInteger> values;

    private Amount(SortedMap<String, BigInteger> values) {
        values.values().removeIf(value -> value.signum() == 0);
        this.values = Collections.unmodifiableSortedMap(values);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Amount of(Map<String, BigInteger> values) {
        return new Amount(new TreeMap<>(values));
    }

    public static Amount of(String key, long value) {
        return of(Map.of(key, BigInteger.valueOf(value)));
    }

    @JsonValue
    public SortedMap<String, BigInteger> asMap() {
        return values;
    }

    public BigInteger get(String key) {
        return values.getOrDefault(key, BigInteger.ZERO);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public Amount plus(Amount other) {
        return isEmpty() ? other : combine(other, BigInteger::add);
    }

    public Amount minus(Amount other) {
        return combine(other, BigInteger::subtract);
    }

    /** The larger value for each key. */
    public Amount max(Amount other) {
        return isEmpty() ? other : combine(other, BigInteger::max);
    }

    public Amount times(long factor) {
        return map(BigInteger.valueOf(factor)::multiply);
    }

    public Amount dividedUp(long divisor) {
        return map(value -> value.add(BigInteger.valueOf(divisor - 1)).divide(BigInteger.valueOf(divisor)));
    }

    public Amount without(String key) {
        return only(other -> !other.equals(key));
    }

    public Amount only(Predicate<String> wanted) {
        if (values.keySet().stream().allMatch(wanted)) {
            return this;
        }
        var kept = new TreeMap<>(values);
        kept.keySet().removeIf(wanted.negate());
        return new Amount(kept);
    }

    public boolean exceedsCap() {
        return values.values().stream().anyMatch(value -> value.compareTo(CAP) > 0);
    }

    public Amount capped() {
        return exceedsCap() ? map(CAP::min) : this;
    }

    private Amount map(UnaryOperator<BigInteger> change) {
        var result = new TreeMap<>(values);
        result.replaceAll((key, value) -> change.apply(value));
        return new Amount(result);
    }

    private Amount combine(Amount other, BinaryOperator<BigInteger> operator) {
        if (other.isEmpty()) {
            return this;
        }
        var result = new TreeMap<>(values);
        other.values.forEach((key, value) -> result.put(key, operator.apply(get(key), value)));
        return new Amount(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Amount amount && values.equals(amount.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
