package io.podledger.aggregate.store.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class CodecTest {
    @Stored("name count")
    record Earlier(String name, long count) {}

    @Stored("name count added more")
    record Later(String name, long count, @Nullable Long added, List<String> more) {}

    @Stored("zero empty none time number amount weights text")
    record Edges(
            @Nullable Long zero,
            @Nullable String empty,
            @Nullable List<String> none,
            Instant time,
            BigDecimal number,
            Amount amount,
            Map<Integer, Double> weights,
            String text) {}

    sealed interface Before {
        @Stored(tag = "Scaled", value = "name count")
        record Scaled(String name, long count) implements Before {}
    }

    sealed interface After {
        @Stored(tag = "Scaled", value = "workload replicas")
        record Resized(long replicas, String workload) implements After {}
    }

    @Test
    void shouldReadARecordFromBeforeAComponentWasAddedAndRefuseOneFromAfter() {
        assertThat(Codec.decode(Codec.encode(new Earlier("a", 1), Earlier.class), Later.class))
                .isEqualTo(new Later("a", 1, null, List.of()));
        assertThatThrownBy(() ->
                        Codec.decode(Codec.encode(new Later("a", 1, 0L, List.of()), Later.class), Earlier.class))
                .hasMessageContaining("newer podledger");
    }

    @Test
    void shouldWriteTheSameBytesWhenRecordsAreRenamedAndTheirComponentsMoved() {
        byte[] bytes = Codec.encode(new Before.Scaled("etl", 3), Before.class);

        assertThat(Codec.encode(new After.Resized(3, "etl"), After.class)).isEqualTo(bytes);
        assertThat(Codec.decode(bytes, After.class)).isEqualTo(new After.Resized(3, "etl"));
    }

    @Test
    void shouldRefuseARecordWhoseLayoutIsNotWrittenOutWhole() {
        record Bare(String name) {}
        @Stored("name")
        record Grown(String name, long count) {}

        assertThatThrownBy(() -> Codec.encode(new Bare("a"), Bare.class)).hasMessageContaining("no @Stored layout");
        assertThatThrownBy(() -> Codec.encode(new Grown("a", 1), Grown.class)).hasMessageContaining("[count, name]");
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
