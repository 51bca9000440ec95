package io.podledger.cli.process;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where an instance keeps its copies of the stores. */
public final class StateDirectory {
    private static final Logger LOG = LoggerFactory.getLogger(StateDirectory.class);

    private StateDirectory() {}

    /**
     * Removes each task's copy that may have missed a deletion whose tombstone is gone from the changelog. Streams' own
     * {@code state.cleanup.dir.max.age.ms} goes by the folder's time, which writing to a store does not change.
     */
    public static void discardOutdated(Path application, Duration tombstonesKept, Instant now) {
        // Half, since a copy can itself be behind when it is written.
        Instant limit = now.minus(tombstonesKept.dividedBy(2));
        for (File task : requireNonNullElse(
                application.toFile().listFiles((folder, name) -> name.matches("\\d+_\\d+")), new File[0])) {
            try {
                Optional<Instant> written = lastWritten(task.toPath().resolve("rocksdb/ledger"));
                if (written.filter(limit::isAfter).isPresent()) {
                    LOG.info(
                            "A copy of the state is too old to bring up to date, and is restored anew: task={} written={}",
                            task.getName(),
                            written.get());
                    Utils.delete(task);
                }
            } catch (IOException e) {
                throw Failure.badInput("cannot keep data in " + task + ": " + Failure.rootMessage(e));
            }
        }
    }

    /** Merely opening a store touches its other files. */
    private static Optional<Instant> lastWritten(Path store) {
        return Stream.of(requireNonNullElse(
                        store.toFile().listFiles((folder, name) -> name.endsWith(".sst")), new File[0]))
                .map(table -> Instant.ofEpochMilli(table.lastModified()))
                .max(Comparator.naturalOrder());
    }
}
