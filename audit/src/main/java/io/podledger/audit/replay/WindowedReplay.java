package io.podledger.audit.replay;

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

    /** {@code start} is absent if it began where the log does. */
    public record Done(Replay.Result result, @Nullable Instant start) {}

    private WindowedReplay() {}

    public static Done run(EventLog log, LedgerConfig config, Window window) {
        for (Duration back : LOOK_BACK) {
            Instant start = window.since.minus(back);
            var later = new From(log, start);
            Replay replay = fold(later, config, window);
            if (!later.hasSkipped || replay.opensBy(window.cluster, window.since)) {
                return new Done(replay.result(), later.hasSkipped ? start : null);
            }
        }
        return new Done(fold(log, config, window).result(), null);
    }

    private static Replay fold(EventLog log, LedgerConfig config, Window window) {
        return Replay.fold(
                window.namespaces == null ? log : new Extract(log, window.cluster, window.namespaces, entry -> false),
                config,
                window.cluster,
                window.until);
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
