package io.podledger.history.parquet;

import io.podledger.model.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps two exports from writing to one directory at once. */
public final class ExportLock {

    /** What is done while the lock is held. */
    public interface Writing<T> {
        T run() throws IOException;
    }

    private ExportLock() {}

    /** Makes the directory if it is absent. Throws a Failure if another process has the lock. */
    public static <T> T holding(Path directory, Writing<T> writing) throws IOException {
        try (var lock = FileChannel.open(
                Files.createDirectories(directory).resolve(".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            if (lock.tryLock() == null) {
                throw Failure.unavailable("another export is writing to " + directory);
            }
            return writing.run();
        }
    }
}
