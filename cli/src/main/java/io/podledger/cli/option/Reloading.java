package io.podledger.cli.option;

import io.podledger.ingest.file.SmallFile;
import io.podledger.model.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A value made from files, and made again when they change. While they are broken, the last good value stands. */
public final class Reloading<T> implements Supplier<T> {
    private static final Logger LOG = LoggerFactory.getLogger(Reloading.class);
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final List<Path> files;
    private final Function<List<String>, T> make;
    private final AtomicLong checkedNanos = new AtomicLong(System.nanoTime());

    /** The last that were tried, so that a broken file is parsed once. */
    private List<String> contents;

    private volatile T value;
    private volatile @Nullable String trouble;

    /** Throws a Failure, as {@code make} may, if they are broken from the start. */
    public Reloading(List<Path> files, Function<List<String>, T> make) {
        this.files = files;
        this.make = make;
        this.contents = files.stream().map(SmallFile::read).toList();
        this.value = make.apply(contents);
    }

    @Override
    public T get() {
        long checked = checkedNanos.get();
        if (System.nanoTime() - checked > CHECK_NANOS && checkedNanos.compareAndSet(checked, System.nanoTime())) {
            reload();
        }
        return value;
    }

    /** Why the files, as they are now, do not apply. */
    public Optional<String> trouble() {
        var unused = get();
        return Optional.ofNullable(trouble);
    }

    /** By content: Kubernetes swaps a link to update a Secret, and a time of change can stay the same. */
    public synchronized void reload() {
        List<String> now = List.of();
        try {
            now = files.stream().map(SmallFile::read).toList();
            if (!now.equals(contents)) {
                value = make.apply(now);
                trouble = null;
                LOG.info("Reloaded {}", files);
            }
        } catch (Failure e) {
            String why = e.getMessage();
            if (!Objects.equals(why, trouble)) {
                LOG.error("What was loaded before still applies: {}", why);
            }
            trouble = why;
        }
        contents = now;
    }
}
