package io.podledger.history.parquet;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/** A folder of Parquet files, laid out as Hive does. Beside each file is its day's digest, under a name that readers pass over. */
public final class ParquetFolder {

    /** Writes one day's file. */
    public interface Source {
        void write(ParquetDays.Day day, OutputStream out) throws IOException;
    }

    /** A day is removed if a correction has left it with nothing. */
    public record Written(
            String directory,
            @JsonUnwrapped TimeRange range,
            int filesWritten,
            int filesUnchanged,
            int filesRemoved,
            long rowsWritten) {}

    /** What a file was written from: its digest, and from when it has each cluster. */
    private record Note(String digest, Map<String, Instant> since) {
        static Note of(ParquetDays.Day day, ParquetDays.Index index) {
            Instant start = day.day().atStartOfDay(ZoneOffset.UTC).toInstant();
            return new Note(
                    day.digest(),
                    index.knownSince().entrySet().stream()
                            .filter(cluster -> cluster.getValue().isBefore(start.plus(Duration.ofDays(1))))
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey, cluster -> Instants.later(start, cluster.getValue()))));
        }

        /** Such a file is left as it is. */
        boolean hasMoreThan(ParquetDays.Index index) {
            return since.entrySet().stream()
                    .anyMatch(cluster -> cluster.getValue()
                            .isBefore(index.knownSince().getOrDefault(cluster.getKey(), Instant.MAX)));
        }
    }

    private static final String DATA = "data.parquet";
    private static final String DIGEST = "_digest";

    private ParquetFolder() {}

    /** Writes only the days that are new or have changed. Each file has its name only when it is whole. */
    public static Written update(Path directory, ParquetDays.Index index, Source source, DoubleConsumer progress) {
        try {
            return ExportLock.holding(directory, () -> updateLocked(directory, index, source, progress));
        } catch (IOException e) {
            throw Failure.unavailable("the export to " + directory + " broke off, and goes on if it is run again: "
                    + Failure.rootMessage(e));
        }
    }

    private static Written updateLocked(Path directory, ParquetDays.Index index, Source source, DoubleConsumer progress)
            throws IOException {
        int written = 0;
        int removed = 0;
        long rows = 0;
        var kept = new HashSet<Path>();
        for (ParquetDays.Day day : index.items()) {
            Path folder = folderOf(directory, day.table(), day.day());
            if (!Files.exists(folder.resolve(DATA))
                    || noteIn(folder)
                            .filter(note -> note.digest.equals(day.digest()) || note.hasMoreThan(index))
                            .isEmpty()) {
                write(folder, day, Note.of(day, index), source);
                written++;
                rows += day.rows();
            }
            kept.add(folder);
            progress.accept((double) kept.size() / index.items().size());
        }
        for (TimeRange day : index.range().byDay()) {
            for (ParquetDays.Table table : ParquetDays.Table.values()) {
                Path folder = folderOf(directory, table, LocalDate.ofInstant(day.since(), ZoneOffset.UTC));
                if (!kept.contains(folder)
                        && noteIn(folder)
                                .filter(note -> !note.hasMoreThan(index))
                                .isPresent()
                        && Files.deleteIfExists(folder.resolve(DATA))) {
                    removed++;
                }
            }
        }

        return new Written(
                directory.toString(), index.range(), written, index.items().size() - written, removed, rows);
    }

    private static Optional<Note> noteIn(Path folder) {
        try {
            return Optional.of(Json.MAPPER.readValue(folder.resolve(DIGEST).toFile(), Note.class))
                    .filter(note -> note.digest != null && note.since != null);
        } catch (IOException lostOrDamaged) {
            return Optional.empty();
        }
    }

    private static void write(Path folder, ParquetDays.Day day, Note note, Source source) throws IOException {
        Path partial = Files.createDirectories(folder).resolve(".partial");
        try (OutputStream out = Files.newOutputStream(partial)) {
            source.write(day, out);
        }

        Files.move(partial, folder.resolve(DATA), StandardCopyOption.ATOMIC_MOVE);
        Files.write(folder.resolve(DIGEST), Json.write(note));
    }

    private static Path folderOf(Path directory, ParquetDays.Table table, LocalDate day) {
        return directory.resolve(table.folder()).resolve("day=" + day);
    }
}
