package io.podledger.model.amount;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.model.Json;
import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Provide;

/** The arithmetic on longs, held to that on plain maps of BigInteger, around every size at which it changes its way. */
class AmountPropertiesTest {
    @Provide
    Arbitrary<Map<String, BigInteger>> maps() {
        Arbitrary<BigInteger> value = Combinators.combine(
                        Arbitraries.of(0, 1, 31, 53, 61, 62, 63, 64, 100),
                        Arbitraries.integers().between(-2, 2),
                        Arbitraries.of(1, -1))
                .as((bits, near, sign) ->
                        BigInteger.TWO.pow(bits).add(BigInteger.valueOf(near)).multiply(BigInteger.valueOf(sign)));
        return Arbitraries.maps(Arbitraries.of("a", "b", "c", "d"), value).ofMaxSize(4);
    }

    @net.jqwik.api.Property(seed = "1", tries = 3000)
    void shouldAddSubtractAndMultiplyExactly(
            @ForAll("maps") Map<String, BigInteger> one,
            @ForAll("maps") Map<String, BigInteger> other,
            @ForAll long factor) {
        check(Amount.of(one).plus(Amount.of(other)), one, other, BigInteger::add);
        check(Amount.of(one).minus(Amount.of(other)), one, other, BigInteger::subtract);
        check(Amount.of(one).times(factor), one, other, (value, unused) -> value.multiply(BigInteger.valueOf(factor)));
    }

    @net.jqwik.api.Property(seed = "1", tries = 1000)
    void shouldCompareKeyByKey(
            @ForAll("maps") Map<String, BigInteger> one, @ForAll("maps") Map<String, BigInteger> other) {
        Stream.of(one, other).forEach(map -> map.replaceAll((key, value) -> value.abs()));
        check(Amount.of(one).max(Amount.of(other)), one, other, BigInteger::max);
        check(
                Amount.of(one).beyond(Amount.of(other)),
                one,
                other,
                (ours, theirs) -> ours.max(theirs).subtract(theirs));
    }

    private static void check(
            Amount result,
            Map<String, BigInteger> one,
            Map<String, BigInteger> other,
            BinaryOperator<BigInteger> operator) {
        var expected = new TreeMap<String, BigInteger>();
        Stream.of("a", "b", "c", "d")
                .forEach(key -> expected.put(
                        key,
                        operator.apply(
                                one.getOrDefault(key, BigInteger.ZERO), other.getOrDefault(key, BigInteger.ZERO))));
        expected.values().removeIf(value -> value.signum() == 0);
        assertThat(result.asMap()).isEqualTo(expected);
        assertThat(result).isEqualTo(Amount.of(expected)).isEqualTo(Json.read(Json.write(result), Amount.class));
    }
}
