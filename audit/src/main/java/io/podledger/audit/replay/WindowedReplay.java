package io.podledger.audit.replay;

import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventHead;
import io.podledger.audit.archive.EventLog;
import io.podledger.kafka.Tail;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A replay that begins at a snapshot shortly before its window, and folds only the namespaces that are asked about. */
public final class WindowedReplay {
    /** Ingest writes a snapshot every day. It can also be away for long. */
    private static final List<Duration> LOOK_BACK = List.of(Duration.ofHours(26), Duration.ofDays(30));

    /** What is absent stands for all. */
    public record Window(
            @Nullable String cluster,
            @Nullable List<String> namespaces,
            Instant since,
            @Nullable Instant until) {}

    private WindowedReplay() {}

    /** Close it to remove its past from the disk. */
    public static Replay.Result run(EventLog log, LedgerConfig config, Window window) {
        Instant start = startFor(log, window);
        return Replay.run(narrowed(from(log, start), window), config, window.cluster, window.until);
    }

    /** Where to begin, for the books to be open by the window's start. Null for where the log does. */
    static @Nullable Instant startFor(EventLog log, Window window) {
        for (Duration back : LOOK_BACK) {
            Instant start = window.since.minus(back);
            var later = new From(log, start);
            var trial = new Replay(log.partitions(), LedgerConfig.REPLAY, partition -> Outputs.NOWHERE);
            var passed = new BitSet();
            // Only the markers, with no objects, decide that.
            new Extract(later, window.cluster, List.of(), entry -> false)
                    .read(
                            entry -> {
                                if (!passed.get(entry.partition())
                                        && EventHead.isBefore(entry, window.since.plusMillis(1))) {
                                    trial.apply(entry);
                                } else {
                                    passed.set(entry.partition());
                                }
                            },
                            partition -> !passed.get(partition));
            if (!later.hasSkipped) {
                return null;
            } else if (trial.opensBy(window.cluster, window.since)) {
                return start;
            }
        }
        return null;
    }

    /** From a snapshot of every cluster before that time, or whole. */
    static EventLog since(EventLog log, @Nullable Instant time) {
        return time == null ? log : from(log, startFor(log, new Window(null, null, time, null)));
    }

    static EventLog from(EventLog log, @Nullable Instant start) {
        return start == null ? log : new From(log, start);
    }

    static EventLog narrowed(EventLog log, Window window) {
        return window.namespaces == null ? log : new Extract(log, window.cluster, window.namespaces, entry -> false);
    }

    /** Each partition from its first record that was observed at or after a time, so that every source gives the same ones. */
    private static final class From implements EventLog {
        private final EventLog log;
        private final Instant start;
        private boolean hasSkipped;

        From(EventLog whole, Instant start) {
            Optional<EventLog> later = whole.from(start);
            this.log = later.orElse(whole);
            this.start = start;
            this.hasSkipped = later.isPresent();
        }

        @Override
        public int partitions() {
            return log.partitions();
        }

        @Override
        public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
            var begun = new BitSet();
            log.read(
                    entry -> {
                        if (begun.get(entry.partition()) || !EventHead.isBefore(entry, start)) {
                            begun.set(entry.partition());
                            each.accept(entry);
                        } else {
                            hasSkipped = true;
                        }
                    },
                    wanted);
        }
    }
}
