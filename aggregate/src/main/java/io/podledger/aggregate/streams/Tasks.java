package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.StoreReader;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** The partitions whose tasks are running in this process. They share its budget for caches. */
final class Tasks {
    /** One for each of a task's stores. */
    record Views(CommittedView ledger, CommittedView samples) {
        void committed() {
            ledger.committed();
            samples.committed();
        }
    }

    /** The heap for the views of one store, over all of a process's tasks. */
    private static final long VIEW_BYTES = 8 << 20;

    private final Map<Integer, Views> running = new ConcurrentHashMap<>();

    private final Map<Integer, String> upgrades = new ConcurrentSkipListMap<>();

    Views start(int partition) {
        var views =
                new Views(new CommittedView(() -> shareOf(VIEW_BYTES)), new CommittedView(() -> shareOf(VIEW_BYTES)));
        running.put(partition, views);
        return views;
    }

    /** Another thread may have started the partition's next task already. */
    void stop(int partition, Views views) {
        if (running.remove(partition, views)) {
            upgrades.remove(partition);
        }
    }

    /** With no progress, it is done. */
    void upgrading(int partition, @Nullable String progress) {
        upgrades.compute(
                partition,
                (same, earlier) -> progress == null
                        ? null
                        : "partition " + partition + " is being upgraded from an earlier release: " + progress);
    }

    /** By partition, for people. */
    Map<Integer, String> upgrades() {
        return Collections.unmodifiableMap(upgrades);
    }

    boolean runs(int partition) {
        return running.containsKey(partition);
    }

    /** One task's part of a budget. */
    long shareOf(long bytes) {
        return bytes / Math.max(1, running.size());
    }

    StoreReader reader(
            int partition,
            Function<Views, CommittedView> view,
            Supplier<ReadOnlyKeyValueStore<String, byte[]>> committed) {
        Views views = running.get(partition);
        return views == null ? new EncodedReader(committed.get()) : new ViewReader(view.apply(views), committed);
    }
}
