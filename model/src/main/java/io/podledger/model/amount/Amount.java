package io.podledger.model.amount;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import io.podledger.model.Recent;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Integers keyed as ResourceQuota keys them, cpu in millicores. Zeros are left out, and sums never wrap. The ledger does
 * a hundred of these sums for an event, so they are arrays of longs until a value outgrows one.
 */
@JsonSerialize(using = AmountWriter.class)
public final class Amount {
    public static final String PODS = "pods";
    public static final String CPU = "requests.millicpu";
    public static final String MEMORY = "requests.memory";

    /** The largest integer that every JSON reader keeps exact. */
    public static final BigInteger CAP = BigInteger.TWO.pow(53).subtract(BigInteger.ONE);

    private static final Recent<String, String> KEYS = new Recent<>(256, String::intern);

    public static final Amount NONE = new Amount(new String[0], new long[0], null);
    public static final Amount ONE_POD = of(PODS, 1);

    /** Below this, the sum or difference of two values cannot wrap. */
    private static final int SMALL_BITS = 62;

    private enum Operator {
        PLUS,
        MINUS,
        MAX,
        BEYOND;

        long apply(long one, long other) {
            return this == PLUS
                    ? one + other
                    : this == MINUS ? one - other : this == MAX ? Math.max(one, other) : Math.max(0, one - other);
        }

        BigInteger apply(BigInteger one, BigInteger other) {
            return this == PLUS
                    ? one.add(other)
                    : this == MINUS
                            ? one.subtract(other)
                            : this == MAX ? one.max(other) : one.subtract(other).max(BigInteger.ZERO);
        }
    }

    /** In order. */
    private final String[] keys;

    private final long[] small;

    /** Takes the place of {@code small} when, and only when, a value needs it. */
    private final BigInteger @Nullable [] large;

    private Amount(String[] keys, long[] small, BigInteger @Nullable [] large) {
        this.keys = keys;
        this.small = small;
        this.large = large;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Amount of(Map<String, BigInteger> values) {
        String[] keys = values.keySet().toArray(String[]::new);
        Arrays.sort(keys);
        var inOrder = new BigInteger[keys.length];
        for (int i = 0; i < keys.length; i++) {
            inOrder[i] = requireNonNull(values.get(keys[i]));
            // The same few keys are compared all the time, and equal strings that are one object compare at once.
            keys[i] = KEYS.get(keys[i]);
        }
        return of(keys, inOrder, keys.length);
    }

    public static Amount of(String key, long value) {
        return ofSorted(new String[] {key}, new long[] {value});
    }

    /** It keeps the arrays. */
    public static Amount ofSorted(String[] keys, long[] values) {
        return ofSorted(keys, values, keys.length);
    }

    private static Amount ofSorted(String[] keys, long[] values, int size) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (!isSmall(values[i])) {
                return of(
                        keys,
                        Arrays.stream(values).mapToObj(BigInteger::valueOf).toArray(BigInteger[]::new),
                        size);
            }
            kept += values[i] == 0 ? 0 : 1;
        }
        if (kept == keys.length && kept == values.length) {
            return new Amount(keys, values, null);
        } else if (kept == 0) {
            return NONE;
        }
        var keptKeys = new String[kept];
        var keptValues = new long[kept];
        for (int from = 0, to = 0; to < kept; from++) {
            if (values[from] != 0) {
                keptKeys[to] = keys[from];
                keptValues[to++] = values[from];
            }
        }
        return new Amount(keptKeys, keptValues, null);
    }

    private static Amount of(String[] keys, BigInteger[] values, int size) {
        var small = new long[size];
        for (int i = 0; i < size; i++) {
            if (values[i].bitLength() > SMALL_BITS) {
                int[] kept = IntStream.range(0, size)
                        .filter(at -> values[at].signum() != 0)
                        .toArray();
                return new Amount(
                        Arrays.stream(kept).mapToObj(at -> keys[at]).toArray(String[]::new),
                        NONE.small,
                        Arrays.stream(kept).mapToObj(at -> values[at]).toArray(BigInteger[]::new));
            }
            small[i] = values[i].longValue();
        }
        return ofSorted(keys, small, size);
    }

    private static boolean isSmall(long value) {
        return value >> SMALL_BITS == value >> (Long.SIZE - 1);
    }

    public NavigableMap<String, BigInteger> asMap() {
        var map = new TreeMap<String, BigInteger>();
        for (int i = 0; i < keys.length; i++) {
            map.put(keys[i], valueAt(i));
        }
        return map;
    }

    public int size() {
        return keys.length;
    }

    public String keyAt(int index) {
        return keys[index];
    }

    /** Whether {@link #longAt} can give every value. */
    public boolean fitsLongs() {
        return large == null;
    }

    public long longAt(int index) {
        return small[index];
    }

    private BigInteger valueAt(int index) {
        return large == null ? BigInteger.valueOf(small[index]) : large[index];
    }

    public BigInteger get(String key) {
        int index = Arrays.binarySearch(keys, key);
        return index < 0 ? BigInteger.ZERO : valueAt(index);
    }

    public boolean isEmpty() {
        return keys.length == 0;
    }

    public Amount plus(Amount other) {
        return isEmpty() ? other : combine(other, Operator.PLUS);
    }

    @SuppressWarnings("ReferenceEquality") // Only a short cut.
    public Amount minus(Amount other) {
        return this == other ? NONE : combine(other, Operator.MINUS);
    }

    /** By how much it is more than another, for each key. Neither may have a negative value. */
    public Amount beyond(Amount other) {
        return isEmpty() ? this : combine(other, Operator.BEYOND);
    }

    /** The larger value for each key. Neither may have a negative one. */
    public Amount max(Amount other) {
        return isEmpty() ? other : combine(other, Operator.MAX);
    }

    public Amount times(long factor) {
        if (isEmpty() || factor == 0) {
            return NONE;
        }
        var products = new long[small.length];
        boolean fits = large == null;
        for (int i = 0; fits && i < products.length; i++) {
            products[i] = small[i] * factor;
            fits = Math.multiplyHigh(small[i], factor) == products[i] >> (Long.SIZE - 1);
        }
        return fits ? ofSorted(keys, products) : map(BigInteger.valueOf(factor)::multiply);
    }

    public Amount dividedUp(long divisor) {
        return map(value -> value.add(BigInteger.valueOf(divisor - 1)).divide(BigInteger.valueOf(divisor)));
    }

    public Amount without(String key) {
        return only(other -> !other.equals(key));
    }

    public Amount only(Predicate<String> wanted) {
        for (String key : keys) {
            if (!wanted.test(key)) {
                NavigableMap<String, BigInteger> kept = asMap();
                kept.keySet().removeIf(wanted.negate());
                return of(kept);
            }
        }
        return this;
    }

    public boolean exceedsCap() {
        long most = 0;
        for (long value : small) {
            most = Math.max(most, value);
        }
        return large == null
                ? most > CAP.longValue()
                : Arrays.stream(large).anyMatch(value -> value.compareTo(CAP) > 0);
    }

    public Amount capped() {
        return exceedsCap() ? map(CAP::min) : this;
    }

    private Amount map(UnaryOperator<BigInteger> change) {
        var values = new BigInteger[keys.length];
        Arrays.setAll(values, i -> change.apply(valueAt(i)));
        return of(keys, values, keys.length);
    }

    private Amount combine(Amount other, Operator operator) {
        if (other.isEmpty()) {
            return this;
        }
        String[] union = union(keys, other.keys);
        if (large != null || other.large != null) {
            var results = new BigInteger[union.length];
            Arrays.setAll(results, i -> operator.apply(get(union[i]), other.get(union[i])));
            return of(union, results, union.length);
        }
        long[] ours = spreadOver(union);
        long[] theirs = other.spreadOver(union);
        var results = new long[union.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = operator.apply(ours[i], theirs[i]);
        }
        return ofSorted(union, results);
    }

    /** Its values under those keys, among which are all its own. */
    private long[] spreadOver(String[] all) {
        if (all.length == keys.length) {
            return small;
        }
        var values = new long[all.length];
        for (int i = 0, own = 0; own < keys.length; i++) {
            values[i] = all[i].equals(keys[own]) ? small[own++] : 0;
        }
        return values;
    }

    /** One of the two arrays themselves, where it has all the keys. */
    private static String[] union(String[] one, String[] other) {
        if (one.length == 0 || Arrays.equals(one, other)) {
            return other;
        }
        var all = new String[one.length + other.length];
        int size = 0;
        for (int i = 0, j = 0; i < one.length || j < other.length; size++) {
            int order = i == one.length
                    ? 1
                    : j == other.length ? -1 : one[i].equals(other[j]) ? 0 : one[i].compareTo(other[j]);
            all[size] = order <= 0 ? one[i++] : other[j];
            j += order >= 0 ? 1 : 0;
        }
        return size == one.length ? one : size == other.length ? other : Arrays.copyOf(all, size);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Amount amount
                && Arrays.equals(small, amount.small)
                && Arrays.equals(keys, amount.keys)
                && Arrays.equals(large, amount.large);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(keys) + Arrays.hashCode(small) + Arrays.hashCode(large);
    }

    @Override
    public String toString() {
        return asMap().toString();
    }

    public boolean hasNegative() {
        for (int i = 0; i < keys.length; i++) {
            if (large == null ? small[i] < 0 : large[i].signum() < 0) {
                return true;
            }
        }
        return false;
    }
}
