package io.podledger.model.amount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.model.Json;
import org.junit.jupiter.api.Test;

class AmountTest {
    @Test
    void shouldLeaveOutZeros() {
        Amount both = Amount.of(Amount.CPU, 5).plus(Amount.ONE_POD);
        assertThat(new String(Json.write(both.minus(Amount.ONE_POD)), UTF_8)).isEqualTo("{\"requests.millicpu\":5}");
    }

    @Test
    void shouldComeBackExactlyFromBeyondTheCap() {
        Amount huge = Amount.of(Amount.MEMORY, Long.MAX_VALUE).times(4);
        Amount sum = huge.plus(Amount.of(Amount.MEMORY, 7));
        assertThat(sum.exceedsCap()).isTrue();
        assertThat(sum.capped()).isEqualTo(Amount.of(Amount.MEMORY, 9_007_199_254_740_991L));
        assertThat(sum.minus(huge)).isEqualTo(Amount.of(Amount.MEMORY, 7));
    }
}
