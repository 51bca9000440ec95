package io.podledger.aggregate.store.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Amount;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CodecTest {
    record Earlier(String name, long count) {}

    record Later(String name, long count, @Nullable Long added, List<String> more) {}

    record Edges(
            @Nullable Long zero,
            @Nullable String empty,
            @Nullable List<String> none,
            Instant time,
            BigDecimal number,
            Amount amount,
            Map<Integer, Double> weights,
            String text) {}

    @Test
    void shouldReadARecordFromBeforeAComponentWasAddedAndRefuseOneFromAfter() {
        assertThat(Codec.decode(Codec.encode(new Earlier("a", 1), Earlier.class), Later.class))
                .isEqualTo(new Later("a", 1, null, List.of()));
        assertThatThrownBy(() ->
                        Codec.decode(Codec.encode(new Later("a", 1, 0L, List.of()), Later.class), Earlier.class))
                .hasMessageContaining("newer podledger");
    }

    @Test
    void shouldTellEmptyFromAbsentAndKeepExtremes() {
        Amount huge = Amount.of("x", Long.MIN_VALUE).times(Long.MAX_VALUE).plus(Amount.ONE_POD);
        assertThat(List.of(
                        new Edges(
                                0L,
                                "",
                                List.of(),
                                Instant.MAX,
                                new BigDecimal("1234567890123456789012.000000001"),
                                huge,
                                Map.of(-1, 1e-300),
                                "é😀".repeat(999)),
                        new Edges(
                                null, null, null, Instant.MIN, new BigDecimal("-1e30"), Amount.NONE, Map.of(), "pods")))
                .allSatisfy(edges -> assertThat(Codec.decode(Codec.encode(edges, Edges.class), Edges.class))
                        .isEqualTo(edges));
    }

    @Test
    void shouldKeepAnUnpairedSurrogate() {
        assertThat(List.of("a\ud800b", "\udc00", "😀\ud83d"))
                .allSatisfy(text -> assertThat(
                                Codec.decode(Codec.encode(new Earlier(text, 1), Earlier.class), Earlier.class)
                                        .name())
                        .isEqualTo(text));
    }
}
