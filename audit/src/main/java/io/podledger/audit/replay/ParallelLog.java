package io.podledger.audit.replay;

import io.podledger.aggregate.query.QueryRouter;
import io.podledger.audit.archive.EventLog;
import io.podledger.kafka.Tail;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Passes a log's partitions on from several threads at once, and each partition's records one after another. */
record ParallelLog(EventLog log, int threads) implements EventLog {
    private static final int BATCH = 500;
    /** Kafka gives thousands of one partition's records in a row, and the other threads must have work meanwhile. */
    private static final int BATCHES_AHEAD = 24;

    @Override
    public int partitions() {
        return log.partitions();
    }

    @Override
    public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
        var room = new Semaphore(BATCHES_AHEAD * threads);
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<Lane> lanes = Stream.generate(() -> new Lane(each, pool, room))
                    .limit(partitions())
                    .toList();
            log.read(entry -> lanes.get(entry.partition()).add(entry), wanted);
            lanes.forEach(Lane::send);
            lanes.forEach(lane -> QueryRouter.await(lane.last));
        } finally {
            pool.shutdown();
        }
    }

    /** One partition's batches, each after the one before. */
    private static final class Lane {
        private final Consumer<Tail.Entry> each;
        private final Executor pool;
        private final Semaphore room;
        private List<Tail.Entry> batch = new ArrayList<>();
        private CompletableFuture<?> last = CompletableFuture.completedFuture(this);

        Lane(Consumer<Tail.Entry> each, Executor pool, Semaphore room) {
            this.each = each;
            this.pool = pool;
            this.room = room;
        }

        void add(Tail.Entry entry) {
            batch.add(entry);
            if (batch.size() == BATCH) {
                send();
            }
        }

        void send() {
            if (last.isDone()) {
                // Throws what an earlier batch failed with.
                QueryRouter.await(last);
            }
            List<Tail.Entry> full = batch;
            batch = new ArrayList<>();
            room.acquireUninterruptibly();
            last = last.thenRunAsync(() -> full.forEach(each), pool).whenComplete((done, error) -> room.release());
        }
    }
}
