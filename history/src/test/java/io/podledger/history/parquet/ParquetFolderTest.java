package io.podledger.history.parquet;

import static io.podledger.aggregate.Bench.START;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.sync.TimeRange;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetFolderTest {
    private static final LocalDate DAY = LocalDate.parse("2026-03-01");
    private static final Map<String, Instant> BOTH = Map.of("a", Instant.EPOCH, "b", Instant.EPOCH);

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

    @Test
    void shouldKeepAFileThatHasTimeWhichItsSourceLacks() {
        update(BOTH, "whole");

        update(Map.of("a", Instant.EPOCH), "without b");
        update(Map.of("a", Instant.EPOCH, "b", START.plusSeconds(1)), "b from later");
        update(Map.of("a", Instant.EPOCH));

        assertThat(file()).hasContent("whole");
        update(Map.of("a", Instant.EPOCH, "b", START, "new", START.plusSeconds(999_999)), "corrected");
        assertThat(file()).hasContent("corrected");
    }

    private ParquetFolder.Written update(Map<String, Instant> knownSince, String... digests) {
        var index = new ParquetDays.Index(
                new TimeRange(START, START.plusSeconds(86_400)),
                knownSince,
                Stream.of(digests)
                        .map(digest -> new ParquetDays.Day(ParquetDays.Table.SPANS, DAY, 1, digest))
                        .toList());
        return ParquetFolder.update(
                folder, index, (day, out) -> out.write(day.digest().getBytes(UTF_8)), done -> {});
    }

    private Path file() {
        return folder.resolve("spans/day=2026-03-01/data.parquet");
    }
}
