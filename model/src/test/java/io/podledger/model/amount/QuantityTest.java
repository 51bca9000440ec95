package io.podledger.model.amount;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Json;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
    @ParameterizedTest
    @CsvSource({
        "1,1",
        "512m,0.512",
        "1.1Gi,1181116006.4",
        "1e3,1000",
        "1E-3,0.001",
        "1E,1000000000000000000",
        "1Ei,1152921504606846976",
        "608u,0.000608",
        "0.1n,0.000000001",
        ".5,0.5",
        "5.,5",
        "+2k,2000",
        "-0,0"
    })
    void shouldParseAsKubernetesDoes(String text, String value) {
        assertThat(Quantity.parse(text)).hasToString(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1K", "1gi", "1 Gi", "Mi", "1e", "1e999999999", "-1", "1.2.3", "1e31", "0x10"})
    void shouldRefuseWhatIsNotAQuantity(String text) {
        assertThatThrownBy(() -> Quantity.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("expected a quantity");
    }

    @Test
    void shouldBeEqualHoweverSpelled() {
        assertThat(Quantity.parse("1000m")).isEqualTo(Quantity.parse("1")).hasSameHashCodeAs(Quantity.parse("1.0"));
    }

    @Property(seed = "1", tries = 200)
    void shouldReadBackWhatItWrites(@ForAll("quantities") String text) {
        Quantity quantity = Quantity.parse(text);
        assertThat(Json.read(Json.write(quantity), Quantity.class)).isEqualTo(quantity);
    }

    @Provide
    Arbitrary<String> quantities() {
        return Combinators.combine(
                        Arbitraries.integers().greaterOrEqual(0),
                        Arbitraries.integers().between(0, 99_999),
                        Arbitraries.of("", "n", "u", "m", "k", "M", "E", "Ki", "Gi", "Ei", "e-12", "e9"))
                .as((whole, fraction, unit) -> whole + "." + fraction + unit);
    }
}
