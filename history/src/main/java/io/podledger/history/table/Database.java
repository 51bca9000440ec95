package io.podledger.history.table;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** An embedded DuckDB under a limit of memory. What does not fit goes to a folder beside its file. */
public final class Database implements AutoCloseable {

    public static final long USUAL_MEMORY_BYTES = 256 << 20;

    public enum Health {
        SOUND,
        /** It ran out of room where it could not go on. The file is whole, and must be opened again. */
        HALTED,
        /** Only a new file mends it. */
        DAMAGED
    }

    private static final Pattern NO_MEMORY =
            Pattern.compile("Out of Memory|(failed to|could not) (pin|allocate|offload)");
    private static final Pattern NO_DISK = Pattern.compile("Could not write|No space left|Cannot open file");

    private final Path file;
    private final boolean temporary;
    private final DuckDBConnection root;
    private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Health> health = new AtomicReference<>(Health.SOUND);

    private Database(Path file, boolean temporary, long memoryBytes) {
        this.file = file;
        this.temporary = temporary;
        var settings = new Properties();
        settings.put("memory_limit", memoryBytes + "B");
        // A thread needs tens of megabytes to sort or to group.
        settings.put(
                "threads",
                String.valueOf(
                        Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), memoryBytes / (128 << 20)))));
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        settings.put("preserve_insertion_order", "false");
        settings.put("allocator_flush_threshold", "16MiB");
        // Each checkpoint compresses the open spans and the last rows anew.
        settings.put("checkpoint_threshold", memoryBytes / 4 + "B");
        settings.put(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        try {
            Files.createDirectories(folderOf(file));
            // The rest of the disk is the state's.
            settings.put(
                    "max_temp_directory_size",
                    Files.getFileStore(folderOf(file)).getUsableSpace() / 2 + "B");
            root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:" + file.toAbsolutePath(), settings);
        } catch (SQLException | IOException e) {
            throw Failure.unavailable("cannot open " + file + ": " + Failure.rootMessage(e));
        } catch (LinkageError e) {
            throw Failure.unavailable(
                    "the past needs DuckDB, which does not load on this system: " + Failure.rootMessage(e));
        }
    }

    public static Database open(Path file, long memoryBytes) {
        return new Database(file, false, memoryBytes);
    }

    /** Among the system's temporary files, until it is closed. */
    public static Database temporary() {
        try {
            return new Database(
                    Files.createTempDirectory("podledger-").resolve("history.duckdb"), true, 2 * USUAL_MEMORY_BYTES);
        } catch (IOException e) {
            throw Failure.unavailable("cannot make a temporary file: " + Failure.rootMessage(e));
        }
    }

    /** With all that is beside it in its folder. */
    public static void delete(Path file) {
        try {
            Utils.delete(folderOf(file).toFile());
        } catch (IOException e) {
            throw Failure.unavailable("cannot delete " + file + ": " + Failure.rootMessage(e));
        }
    }

    /** With no limit of time. */
    public Session session() {
        return session(Duration.ZERO);
    }

    /** A statement that takes longer is refused. */
    public Session session(Duration limit) {
        try {
            var session = new Session(this, root.duplicate(), limit);
            sessions.add(session);
            return session;
        } catch (SQLException e) {
            throw failure(e, limit);
        }
    }

    /** For a file that is written and read at once. */
    public Path scratchFile() {
        return file.resolveSibling(UUID.randomUUID() + ".scratch");
    }

    public Health health() {
        return requireNonNull(health.get());
    }

    /** Whether a file could not be opened for a cause that passes, and that a new file would meet too. */
    public static boolean isNoFaultOfTheFile(Throwable error) {
        return Failure.rootMessage(error).matches("(?s).*(No space left|quota exceeded|Too many open files).*");
    }

    RuntimeException failure(SQLException error, Duration limit) {
        String message = Failure.rootMessage(error);
        boolean lacksMemory = NO_MEMORY.matcher(message).find();
        if (message.contains("has been invalidated")) {
            // Only the statement that met the cause can tell whether it was damage.
            health.compareAndSet(Health.SOUND, Health.HALTED);
            return Failure.unavailable("the history file must be opened again, after an error");
        } else if (lacksMemory || NO_DISK.matcher(message).find()) {
            // A checkpoint cannot be undone as a commit can.
            if (message.contains("FATAL")) {
                health.compareAndSet(Health.SOUND, Health.HALTED);
            }
            return Failure.unavailable(
                    lacksMemory
                            ? "the past has too little memory or disk for that: ask for less, or raise --history-memory"
                            : "the past cannot write to its disk: " + message);
        } else if (error instanceof SQLTimeoutException || message.contains("INTERRUPT")) {
            return Failure.badInput(
                    "that takes over " + limit.toSeconds() + " s to answer: take a shorter window, or one namespace");
        } else if (message.matches("(Binder|Parser|Conversion|Out of Range) Error.*")) {
            return new IllegalStateException(error);
        }
        health.set(Health.DAMAGED);
        return Failure.unavailable("the history file cannot be used: " + message);
    }

    void closed(Session session) {
        sessions.remove(session);
    }

    /** With its sessions, any of which would keep the file from being opened anew. */
    @Override
    public void close() {
        sessions.forEach(Session::close);
        try {
            root.close();
        } catch (SQLException e) {
            // It is only a cache, and is checked when it is next opened.
        }
        if (temporary) {
            delete(file);
        }
    }

    private static Path folderOf(Path file) {
        return requireNonNull(file.toAbsolutePath().getParent());
    }
}
