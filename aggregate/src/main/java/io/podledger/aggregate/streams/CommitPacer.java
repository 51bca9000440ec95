package io.podledger.aggregate.streams;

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
 * Decides when a task commits: at once while it keeps up, and only at Streams' own long interval while there is a
 * backlog. A key is written once for each commit, so long commits work off a backlog with far fewer writes.
 */
final class CommitPacer {
    static final int POLL_RECORDS = 1000;
    static final Duration SOON = Duration.ofMillis(20);
    static final Duration AT_THE_LATEST = Duration.ofMillis(700);

    /** True where the operator has chosen a commit interval, which then decides alone. */
    static final String FIXED_CONFIG = "podledger.commit.fixed";

    /** The last poll of each fetch is short also in a backlog, so one that is short says little. */
    static final int SHORT_POLLS_TO_CATCH_UP = 3;

    private static final ThreadLocal<Integer> SHORT_POLLS = ThreadLocal.withInitial(() -> SHORT_POLLS_TO_CATCH_UP);

    /** A processor cannot ask for its lag, but a poll that comes back full tells of one. Both are on the same thread. */
    public static final class Polls implements ConsumerInterceptor<byte[], byte[]> {
        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            SHORT_POLLS.set(
                    records.count() >= POLL_RECORDS ? 0 : Math.min(SHORT_POLLS.get() + 1, SHORT_POLLS_TO_CATCH_UP));
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> config) {}

        @Override
        public void close() {}
    }

    private final ProcessorContext<?, ?> context;
    private final boolean fixed;

    /** Only while something waits: a task that has been punctuated commits, also if it is idle. */
    private @Nullable Cancellable timer;

    CommitPacer(ProcessorContext<?, ?> context) {
        this.context = context;
        this.fixed = Boolean.TRUE.equals(context.appConfigs().get(FIXED_CONFIG));
    }

    void worked() {
        if (timer == null && !fixed) {
            timer = context.schedule(SOON, PunctuationType.WALL_CLOCK_TIME, now -> {
                if (SHORT_POLLS.get() == SHORT_POLLS_TO_CATCH_UP) {
                    context.commit();
                }
            });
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
