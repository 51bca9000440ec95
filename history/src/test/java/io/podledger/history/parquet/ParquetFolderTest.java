package io.podledger.history.parquet;

import static io.podledger.aggregate.Bench.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.parquet.ParquetDays.Known;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetFolderTest {
    private static final LocalDate DAY = LocalDate.parse("2026-03-01");
    private static final Instant END = START.plusSeconds(86_400);
    private static final Map<String, Instant> TENANT = Map.of("x", Instant.EPOCH, "y", Instant.EPOCH);
    private static final Known ALL = new Known(Instant.EPOCH, END, null);
    private static final Map<String, Known> BOTH =
            Map.of("a", ALL, "b", new Known(Instant.EPOCH, END.plusSeconds(999), TENANT));

    @TempDir
    Path folder;

    @Test
    void shouldWriteADayAgainOnlyWhenItHasChangedAndRemoveOneThatIsEmpty() {
        assertThat(List.of(update(BOTH, "one"), update(BOTH, "one"), update(BOTH, "two")))
                .map(ParquetFolder.Written::filesWritten)
                .containsExactly(1, 0, 1);
        assertThat(file()).hasContent("two");
        assertThat(update(BOTH).filesRemoved()).isOne();
    }

    static Stream<Map<String, Known>> lesserSources() {
        return Stream.of(
                Map.of("a", ALL),
                Map.of("a", ALL, "b", new Known(START.plusSeconds(1), END, TENANT)),
                Map.of("a", ALL, "b", new Known(START, END.minusSeconds(1), TENANT)),
                Map.of("a", new Known(START, END, TENANT), "b", ALL),
                Map.of("a", ALL, "b", new Known(START, END, Map.of("x", Instant.EPOCH))),
                Map.of("a", ALL, "b", new Known(START, END, Map.of("x", Instant.EPOCH, "y", END))));
    }

    @ParameterizedTest
    @MethodSource("lesserSources")
    void shouldKeepAFileThatHasMoreThanItsSource(Map<String, Known> lesser) {
        update(BOTH, "whole");

        assertThat(List.of(update(lesser, "less"), update(lesser)))
                .map(ParquetFolder.Written::filesKept)
                .containsExactly(1, 1);
        assertThat(file()).hasContent("whole");

        update(Map.of("a", ALL, "b", ALL, "new", new Known(END, END.plusSeconds(9), null)), "corrected");
        assertThat(file()).hasContent("corrected");
    }

    @Test
    void shouldFinishADayThoughANamespaceHasGoneAndKeepItsEarlierFile() throws IOException {
        update(Map.of("b", new Known(START, START.plusSeconds(7200), TENANT)), "two hours of both");

        update(Map.of("b", new Known(START, END, Map.of("x", Instant.EPOCH))), "the day of one");

        assertThat(file()).hasContent("the day of one");
        try (var earlier = Files.newDirectoryStream(file().getParent(), "_earlier-*")) {
            assertThat(Files.readString(earlier.iterator().next())).isEqualTo("two hours of both");
        }
    }

    @Test
    void shouldFetchAgainADayThatAnInstanceWhichLaggedGaveShort() {
        update(BOTH, day -> "short", "whole");

        update(BOTH, "whole");

        assertThat(file()).hasContent("whole");
    }

    @Test
    void shouldKnowThatADayIsWholeThoughItsLastHoursAddedNoRow() {
        update(Map.of("b", new Known(START, START.plusSeconds(7200), TENANT)), "both");
        update(Map.of("b", new Known(START, END, TENANT)), "both");

        update(Map.of("b", new Known(START, END, Map.of("x", Instant.EPOCH))), "one");

        assertThat(file()).hasContent("both");
    }

    private ParquetFolder.Written update(Map<String, Known> known, String... digests) {
        return update(known, ParquetDays.Day::digest, digests);
    }

    private ParquetFolder.Written update(
            Map<String, Known> known, Function<ParquetDays.Day, String> answer, String... digests) {
        var index = new ParquetDays.Index(
                new TimeRange(START, START.plusSeconds(86_400)),
                known,
                Stream.of(digests)
                        .map(digest -> new ParquetDays.Day(ParquetDays.Table.SPANS, DAY, 1, digest))
                        .toList(),
                List.of());
        return ParquetFolder.update(
                folder,
                index,
                (day, out) -> {
                    out.write(answer.apply(day).getBytes(UTF_8));
                    return answer.apply(day);
                },
                done -> {});
    }

    private Path file() {
        return folder.resolve("spans/day=2026-03-01/data.parquet");
    }
}
