package io.podledger.cli;

import io.podledger.aggregate.replay.Archive;
import io.podledger.aggregate.replay.ArchiveChain;
import io.podledger.aggregate.replay.EventLog;
import io.podledger.model.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Archives to read, in place of Kafka. */
final class ArchiveOptions {
    @Option(names = "--archive", paramLabel = "FILE", description = "One archive from `export --archive`.")
    private @Nullable Path file;

    @Option(names = "--archive-dir", paramLabel = "DIR", description = "The archives from `export --archive-dir`.")
    private @Nullable Path directory;

    boolean isGiven() {
        return file != null || directory != null;
    }

    Optional<EventLog> open(EventLog.Progress progress) {
        if (file != null && directory != null) {
            throw Failure.badInput("give --archive or --archive-dir, not both");
        }
        return Optional.ofNullable(file == null ? directory : file).map(path -> open(path, progress));
    }

    static EventLog open(Path fileOrDirectory, EventLog.Progress progress) {
        return Files.isDirectory(fileOrDirectory)
                ? ArchiveChain.open(fileOrDirectory, progress)
                : Archive.open(fileOrDirectory, progress);
    }
}
