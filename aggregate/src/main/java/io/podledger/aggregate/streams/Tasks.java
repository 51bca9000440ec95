package io.podledger.aggregate.streams;

import io.podledger.aggregate.internal.view.CommittedView;
import io.podledger.aggregate.store.StoreReader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The partitions whose tasks are running in this process. They share its budget for caches. */
final class Tasks {
    /** One for each of a task's stores. */
    record Views(CommittedView ledger, CommittedView samples) {
        void committed() {
            ledger.committed();
            samples.committed();
        }
    }

    private final Map<Integer, Views> running = new ConcurrentHashMap<>();

    Views start(int partition) {
        var views = new Views(new CommittedView(), new CommittedView());
        running.put(partition, views);
        return views;
    }

    /** Another thread may have started the partition's next task already. */
    void stop(int partition, Views views) {
        running.remove(partition, views);
    }

    boolean runs(int partition) {
        return running.containsKey(partition);
    }

    /** One task's part of a budget. */
    long shareOf(long bytes) {
        return bytes / Math.max(1, running.size());
    }

    StoreReader reader(int partition, Function<Views, CommittedView> view, StoreReader committed) {
        Views views = running.get(partition);
        return views == null ? committed : view.apply(views).over(committed);
    }
}
