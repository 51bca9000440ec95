package io.podledger.history.parquet;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.DoubleConsumer;

/** A folder of Parquet files, laid out as Hive does. Beside each file is its day's digest, under a name that readers pass over. */
public final class ParquetFolder {

    /** Writes one day's file, and returns its digest. That is not the index's if another instance answers, or the day has changed since. */
    public interface Source {
        String write(ParquetDays.Day day, OutputStream out) throws IOException;
    }

    /** A day is removed if a correction has left it with nothing, and kept if it differs from the source by having more. */
    public record Written(
            String directory,
            @JsonUnwrapped TimeRange range,
            int filesWritten,
            int filesUnchanged,
            int filesKept,
            int filesRemoved,
            long rowsWritten,
            List<String> notes) {}

    /** What a file was written from: its digest, and how much it has of each cluster. */
    private record Note(String digest, Map<String, ParquetDays.Known> known) {

        static Note of(ParquetDays.Day day, ParquetDays.Index index) {
            var known = new TreeMap<String, ParquetDays.Known>();
            index.known()
                    .forEach((cluster, all) ->
                            all.within(ParquetDays.rangeOf(day.day())).ifPresent(part -> known.put(cluster, part)));
            return new Note(day.digest(), known);
        }

        boolean endsBefore(Note other) {
            return known.entrySet().stream()
                    .anyMatch(own -> Optional.ofNullable(other.known.get(own.getKey()))
                            .filter(theirs ->
                                    theirs.until().isAfter(own.getValue().until()))
                            .isPresent());
        }

        /** Such a file is never lost. */
        boolean hasMoreThan(ParquetDays.Index index) {
            return !known.entrySet().stream()
                    .allMatch(own -> Optional.ofNullable(index.known().get(own.getKey()))
                            .filter(source -> source.covers(own.getValue()))
                            .isPresent());
        }
    }

    private static final String DATA = "data.parquet";
    private static final String DIGEST = "_digest";
    private static final String EARLIER = "_earlier-";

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
        int unchanged = 0;
        int kept = 0;
        int removed = 0;
        long rows = 0;
        var listed = new HashSet<Path>();
        for (ParquetDays.Day day : index.items()) {
            Path folder = folderOf(directory, day.table(), day.day());
            Note note = noteIn(folder).orElse(null);
            Note fresh = Note.of(day, index);
            boolean hasMore = note != null && note.hasMoreThan(index);
            if (note != null && note.digest.equals(day.digest())) {
                if (!hasMore && !note.equals(fresh)) {
                    // The same rows now stand for more of the day.
                    Files.write(folder.resolve(DIGEST), Json.write(fresh));
                }
                unchanged++;
            } else if (note != null && hasMore && !note.endsBefore(fresh)) {
                kept++;
            } else {
                if (note != null && hasMore) {
                    // Each has what the other lacks, and the day must not stay half written.
                    Files.copy(
                            folder.resolve(DATA),
                            folder.resolve(EARLIER + UUID.nameUUIDFromBytes(Json.write(note))),
                            StandardCopyOption.REPLACE_EXISTING);
                    kept++;
                }
                write(folder, day, fresh, source);
                written++;
                rows += day.rows();
            }
            listed.add(folder);
            progress.accept((double) listed.size() / index.items().size());
        }
        for (TimeRange day : index.range().byDay()) {
            for (ParquetDays.Table table : ParquetDays.Table.values()) {
                Path folder = folderOf(directory, table, LocalDate.ofInstant(day.since(), ZoneOffset.UTC));
                Note note = listed.contains(folder) ? null : noteIn(folder).orElse(null);
                if (note != null && note.hasMoreThan(index)) {
                    kept++;
                } else if (note != null) {
                    Files.delete(folder.resolve(DATA));
                    removed++;
                }
            }
        }

        return new Written(directory.toString(), index.range(), written, unchanged, kept, removed, rows, index.notes());
    }

    private static Optional<Note> noteIn(Path folder) {
        try {
            return Optional.of(Json.MAPPER.readValue(folder.resolve(DIGEST).toFile(), Note.class))
                    .filter(note -> note.digest != null && note.known != null && Files.exists(folder.resolve(DATA)));
        } catch (IOException lostOrDamaged) {
            return Optional.empty();
        }
    }

    private static void write(Path folder, ParquetDays.Day day, Note note, Source source) throws IOException {
        Path partial = Files.createDirectories(folder).resolve(".partial");
        String digest;
        try (OutputStream out = Files.newOutputStream(partial)) {
            digest = source.write(day, out);
        }

        Files.move(partial, folder.resolve(DATA), StandardCopyOption.ATOMIC_MOVE);
        Files.write(folder.resolve(DIGEST), Json.write(new Note(digest, note.known)));
    }

    private static Path folderOf(Path directory, ParquetDays.Table table, LocalDate day) {
        return directory.resolve(table.folder()).resolve("day=" + day);
    }
}
