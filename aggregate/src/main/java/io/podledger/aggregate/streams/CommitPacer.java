package io.podledger.aggregate.streams;

import io.podledger.model.event.Event;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the tasks of a thread commit. A commit costs the broker and us as much as dozens of events, and writes each key that has changed once.
 * So it comes when a poll has been worked off, but not too often, and in a backlog only at Streams' own long interval. Only a caller who waits for a
 * decision hurries it.
 */
final class CommitPacer {

    static final int POLL_RECORDS = 1000;

    /**
     * On average: one commit may come that much early. Ingest's batches are further apart, so each is committed as it comes, also after
     * one that was late. A fixed least distance would pass that delay on from each batch to the next.
     */
    static final Duration LEAST_APART = Duration.ofMillis(120);

    static final Duration AT_THE_LATEST = Duration.ofMillis(700);

    /** True where the operator has chosen a commit interval, which then decides alone. */
    static final String FIXED_CONFIG = "podledger.commit.fixed";

    /** The last poll of each fetch is short also in a backlog, so one that is short says little. */
    static final int SHORT_POLLS_TO_CATCH_UP = 3;

    /** What the tasks of one stream thread share, as they share its consumer and its transaction. */
    private static final class Pace {
        private int shortPolls = SHORT_POLLS_TO_CATCH_UP;
        private int unprocessed;
        private boolean changed;
        private boolean awaited;

        /** When the next commit would be, if all had kept their distance. */
        private long dueAtMillis;
    }

    private static final ThreadLocal<Pace> PACE = ThreadLocal.withInitial(Pace::new);

    /** A processor cannot ask for its lag, but a poll that comes back full tells of one. Both are on the same thread. */
    public static final class Polls implements ConsumerInterceptor<byte[], byte[]> {
        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            Pace pace = PACE.get();
            pace.unprocessed = records.count();
            pace.shortPolls =
                    records.count() >= POLL_RECORDS ? 0 : Math.min(pace.shortPolls + 1, SHORT_POLLS_TO_CATCH_UP);
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> config) {}

        @Override
        public void close() {}
    }

    /** Who is waiting for what a record has changed. */
    enum Urgency {
        NOBODY,
        CONSUMERS,
        A_CALLER;

        /** Null stands for a record that did not count. What a list brings is waited for only at its end. */
        static Urgency of(@Nullable Event event) {
            if (event instanceof Event.Request) {
                return A_CALLER;
            }
            return event instanceof Event.Seen seen && seen.action() == Event.Action.LIST ? NOBODY : CONSUMERS;
        }
    }

    private final ProcessorContext<?, ?> context;
    private final boolean fixed;

    /** Only while something waits: a task that has been punctuated commits, also if it is idle. */
    private @Nullable Cancellable timer;

    CommitPacer(ProcessorContext<?, ?> context) {
        this.context = context;
        this.fixed = Boolean.TRUE.equals(context.appConfigs().get(FIXED_CONFIG));
    }

    /** After each record. */
    void processed(Urgency urgency) {
        if (fixed) {
            return;
        }
        Pace pace = PACE.get();
        pace.changed |= urgency != Urgency.NOBODY;
        pace.awaited |= urgency == Urgency.A_CALLER;
        if (timer == null && urgency != Urgency.NOBODY) {
            timer = context.schedule(LEAST_APART, PunctuationType.WALL_CLOCK_TIME, now -> commitIfDue(pace, now));
        }
        if (--pace.unprocessed == 0) {
            commitIfDue(pace, context.currentSystemTimeMs());
        }
    }

    private void commitIfDue(Pace pace, long now) {
        long apart = LEAST_APART.toMillis();
        // The clock may have been set back.
        pace.dueAtMillis = Math.min(pace.dueAtMillis, now + 2 * apart);
        if (pace.changed
                && pace.shortPolls == SHORT_POLLS_TO_CATCH_UP
                && (pace.awaited || pace.dueAtMillis - now <= apart)) {
            pace.dueAtMillis = Math.min(Math.max(pace.dueAtMillis, now) + apart, now + 2 * apart);
            pace.changed = false;
            pace.awaited = false;
            context.commit();
        }
    }

    /** Nothing waits any more. */
    void rest() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
