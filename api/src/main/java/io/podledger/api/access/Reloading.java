package io.podledger.api.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A value made from files, and made again when they change. While they are broken, the last good value stands. */
public final class Reloading<T> implements Supplier<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Reloading.class);
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final List<Path> files;
    private final Function<List<String>, T> make;
    private final AtomicLong checkedNanos = new AtomicLong(System.nanoTime());
    private volatile List<String> contents;
    private volatile T value;
    private volatile String lastTrouble = "";

    /** Throws a Failure, as {@code make} may, if they are broken from the start. */
    public Reloading(List<Path> files, Function<List<String>, T> make) {
        this.files = files;
        this.make = make;
        this.contents = files.stream().map(Reloading::read).toList();
        this.value = make.apply(contents);
    }

    /** In UTF-8, or in UTF-16 with a byte-order mark. Throws a Failure. */
    public static String read(Path file) {
        try {
            byte[] bytes = Files.readAllBytes(file);
            return new String(bytes, bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe ? StandardCharsets.UTF_16 : UTF_8)
                    .replace("\uFEFF", "");
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": "
                    + (e instanceof NoSuchFileException
                            ? "no such file"
                            : e instanceof AccessDeniedException ? "permission denied" : Failure.rootMessage(e)));
        }
    }

    @Override
    public T get() {
        long checked = checkedNanos.get();
        if (System.nanoTime() - checked > CHECK_NANOS && checkedNanos.compareAndSet(checked, System.nanoTime())) {
            reload();
        }
        return value;
    }

    // By content: Kubernetes swaps a link to update a Secret, and a time of change can stay the same.
    private void reload() {
        try {
            List<String> now = files.stream().map(Reloading::read).toList();
            if (!now.equals(contents)) {
                value = make.apply(now);
                contents = now;
                LOG.info("Reloaded {}", files);
            }
            lastTrouble = "";
        } catch (Failure e) {
            if (!lastTrouble.equals(e.getMessage())) {
                LOG.error("What was loaded before still applies: {}", e.getMessage());
            }
            lastTrouble = String.valueOf(e.getMessage());
        }
    }
}
