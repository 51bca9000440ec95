package io.podledger.aggregate.streams;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorRecordContext;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.AbstractStoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;

/**
 * Runs a processor's code just before each commit, inside the transaction. Streams has no public way to: this is a
 * store with nothing in it, which Streams takes for a cache to be flushed. No other class uses Streams' internals.
 */
final class CommitHook implements StateStore, CachedStateStore<Void, Void> {
    private static final String NAME = "commit-hook";

    private Runnable action = () -> {};
    private boolean committed;
    private boolean due;
    private boolean open;

    static StoreBuilder<CommitHook> builder() {
        return new AbstractStoreBuilder<Void, Void, CommitHook>(NAME, null, null, Time.SYSTEM) {
            @Override
            public CommitHook build() {
                return new CommitHook();
            }
        }.withLoggingDisabled();
    }

    /** From a processor's {@code init}. The action may write to the processor's stores, and forward to its children. */
    static CommitHook beforeCommit(ProcessorContext<?, ?> context, Runnable action) {
        var internal = (InternalProcessorContext<?, ?>) context;
        var processor = internal.currentNode();
        CommitHook hook = context.getStateStore(NAME);
        hook.action = () -> {
            var node = internal.currentNode();
            ProcessorRecordContext record = internal.recordContext();
            internal.setCurrentNode(processor);
            internal.setRecordContext(
                    new ProcessorRecordContext(context.currentSystemTimeMs(), -1, -1, null, new RecordHeaders()));
            try {
                action.run();
            } finally {
                internal.setCurrentNode(node);
                internal.setRecordContext(record);
            }
        };
        return hook;
    }

    @Override
    public void flushCache() {
        action.run();
        due = false;
    }

    /** There is something for the action to do. */
    void worked() {
        due = true;
    }

    /** The task is becoming a standby, or is closing: what waits belongs to no transaction. */
    @Override
    public void clearCache() {
        action = () -> {};
        due = false;
    }

    @Override
    public void commit(Map<TopicPartition, Long> changelogOffsets) {
        if (due) {
            throw new IllegalStateException(
                    "Kafka Streams committed without calling the hook that writes the books: this version of it is not supported. With a supported one, run `podledger rebuild`");
        }
        committed = true;
    }

    /** Whether a transaction has committed since this was last asked. By now every store has followed. */
    boolean takeCommitted() {
        boolean was = committed;
        committed = false;
        return was;
    }

    @Override
    public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
        return false;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        context.register(root, (key, value) -> {});
        open = true;
    }

    @Override
    public void close() {
        clearCache();
        open = false;
    }

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public boolean isOpen() {
        return open;
    }
}
