package io.podledger.cli.process;

import io.podledger.kafka.broker.EmbeddedBroker;
import io.podledger.model.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The directory that one process keeps its data in, locked while it runs. */
public final class DataDir implements AutoCloseable {
    private static final long LEAST_FREE_BYTES = 64 << 20;

    private final Path path;
    private final boolean temporary;
    private final FileChannel lock;

    private DataDir(Path path, boolean temporary) throws IOException {
        this.path = Files.createDirectories(path).toAbsolutePath().normalize();
        this.temporary = temporary;
        requireRoom();
        this.lock = FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw Failure.badInput("another podledger is using " + path + ": give this one its own --data-dir");
        }
    }

    /** With no path, a temporary one that is removed on closing. */
    public static DataDir open(@Nullable Path path) {
        try {
            return new DataDir(path == null ? Files.createTempDirectory("podledger-") : path, path == null);
        } catch (IOException e) {
            String why = e instanceof FileAlreadyExistsException
                    ? "it is not a directory"
                    : e instanceof AccessDeniedException ? "permission denied" : Failure.rootMessage(e);
            throw Failure.badInput("cannot keep data in " + path + ": " + why);
        }
    }

    /** Throws a Failure while there is still room to stop cleanly. */
    void requireRoom() {
        long free = path.toFile().getUsableSpace();
        if (free < LEAST_FREE_BYTES && Files.exists(path)) {
            throw Failure.unavailable("the disk of " + path + " is full, with " + (free >> 20) + " MiB free of the "
                    + (LEAST_FREE_BYTES >> 20) + " that are needed: make room and start again, and nothing is lost");
        }
    }

    /** Where data goes when no directory is named. */
    public static Path usual(Map<String, String> environment, String name) {
        String state = environment.getOrDefault("XDG_STATE_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (state.isEmpty() ? Path.of(home, ".local", "state") : Path.of(state))
                .resolve("podledger")
                .resolve(name);
    }

    /** On the port that it had last time, if that is free. */
    public EmbeddedBroker startBroker(Consumer<Properties> adjust) {
        String port = remember(
                "kafka-port",
                last -> String.valueOf(EmbeddedBroker.freePort(last.matches("\\d{1,5}") ? Integer.parseInt(last) : 0)));
        return new EmbeddedBroker(path.resolve("kafka"), Integer.parseInt(port), adjust);
    }

    public Path path() {
        return path;
    }

    /** A small value that outlives the process: {@code choose} gets the one from last time, or an empty string. */
    public String remember(String name, UnaryOperator<String> choose) {
        Path file = path.resolve(name);
        try {
            String before = Files.exists(file) ? Files.readString(file).strip() : "";
            String value = choose.apply(before);
            if (!value.equals(before)) {
                Files.writeString(file, value + "\n");
            }
            return value;
        } catch (IOException e) {
            throw Failure.badInput("cannot keep data in " + file + ": " + Failure.rootMessage(e));
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
        if (temporary) {
            org.apache.kafka.common.utils.Utils.delete(path.toFile());
        }
    }
}
