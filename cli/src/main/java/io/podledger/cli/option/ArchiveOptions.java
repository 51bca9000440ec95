package io.podledger.cli.option;

import io.podledger.audit.archive.Archive;
import io.podledger.audit.archive.ArchiveChain;
import io.podledger.audit.archive.EventLog;
import io.podledger.model.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Archives to read, in place of Kafka. */
public final class ArchiveOptions {
    @Option(names = "--archive", paramLabel = "FILE", description = "One archive from `export --archive`.")
    private @Nullable Path file;

    @Option(names = "--archive-dir", paramLabel = "DIR", description = "The archives from `export --archive-dir`.")
    private @Nullable Path directory;

    public boolean isGiven() {
        return file != null || directory != null;
    }

    public Optional<EventLog> open(EventLog.Progress progress) {
        if (file != null && directory != null) {
            throw Failure.badInput("give --archive or --archive-dir, not both");
        }
        return Optional.ofNullable(file == null ? directory : file).map(path -> open(path, progress));
    }

    public static EventLog open(Path fileOrDirectory, EventLog.Progress progress) {
        return Files.isDirectory(fileOrDirectory)
                ? ArchiveChain.open(fileOrDirectory, progress)
                : Archive.open(fileOrDirectory, progress);
    }
}
