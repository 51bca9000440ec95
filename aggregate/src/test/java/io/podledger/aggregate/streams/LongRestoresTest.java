package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LongRestoresTest {
    @Test
    void shouldNameOnlyAPartitionThatHasWaitedForAWholeMinute() {
        var restores = new LongRestores();

        assertThat(restores.troubles(List.of(0, 3), Instant.ofEpochSecond(0))).isEmpty();
        assertThat(restores.troubles(List.of(3), Instant.ofEpochSecond(30))).isEmpty();
        assertThat(restores.troubles(List.of(0, 3), Instant.ofEpochSecond(61)))
                .singleElement()
                .asString()
                .startsWith("partition 3 has not run for over a minute")
                .contains("rebalance", "find-hanging");
        assertThat(restores.troubles(List.of(), Instant.ofEpochSecond(62))).isEmpty();
    }
}
