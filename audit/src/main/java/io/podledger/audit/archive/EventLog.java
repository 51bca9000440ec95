package io.podledger.audit.archive;

import io.podledger.kafka.Tail;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The {@code events} topic, from Kafka or from an archive. */
public interface EventLog {
    int partitions();

    /**
     * Passes on each partition's records in order; the partitions may be mixed in any way.
     *
     * @param wanted says whether more of a partition is of any use; a log may pass it on all the same
     */
    void read(Consumer<Tail.Entry> each, IntPredicate wanted);

    /** The same log, less some or all of what was observed before that time. Empty if it cannot pass over anything. */
    default Optional<EventLog> from(Instant time) {
        return Optional.empty();
    }

    /** Tells how far a long read has come, from 0 to 1. */
    @FunctionalInterface
    interface Progress {

        void reached(double fraction);
    }
}
