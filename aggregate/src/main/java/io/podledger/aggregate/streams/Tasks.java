package io.podledger.aggregate.streams;

import io.podledger.aggregate.internal.view.CommittedView;
import io.podledger.aggregate.store.StoreReader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The partitions whose tasks are running in this process. They share its budget for caches. */
final class Tasks {
    private final Map<Integer, CommittedView> running = new ConcurrentHashMap<>();

    CommittedView start(int partition) {
        var view = new CommittedView();
        running.put(partition, view);
        return view;
    }

    /** Another thread may have started the partition's next task already. */
    void stop(int partition, CommittedView view) {
        running.remove(partition, view);
    }

    boolean runs(int partition) {
        return running.containsKey(partition);
    }

    /** One task's part of a budget. */
    long shareOf(long bytes) {
        return bytes / Math.max(1, running.size());
    }

    StoreReader reader(int partition, StoreReader committed) {
        CommittedView view = running.get(partition);
        return view == null ? committed : view.over(committed);
    }
}
