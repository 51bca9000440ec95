package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * What falls due by the ledger's clock. Releases and expiry queue apart, so that a backlog of expiry can never delay a
 * release, and with it change a figure.
 */
public final class Timers {

    private final String cluster;
    private final Commit commit;
    private final ClusterProgress progress;
    private final LedgerConfig config;

    Timers(String cluster, Commit commit, ClusterProgress progress, LedgerConfig config) {
        this.cluster = cluster;
        this.commit = commit;
        this.progress = progress;
        this.config = config;
    }

    /** One that can be cancelled before it is due must not be set already. */
    public void set(Timer timer) {
        commit.insert(key(timer), timer);
        progress.nextTimers.merge(timer.queue(), timer.due(), (one, other) -> one.isBefore(other) ? one : other);
    }

    public void cancel(Timer timer) {
        commit.delete(key(timer));
    }

    /** Deletes those entries when the retention has passed. */
    public void expireLater(Key<?>... keys) {
        set(new Timer.Expire(
                progress.clock.plus(config.retention()),
                Arrays.stream(keys).map(Key::text).toList()));
    }

    /** Passes on the releases that are due before a time, the earliest first. */
    public void releaseBefore(Instant time, Consumer<Timer> release) {
        for (Timer timer : dueBefore(Timer.Queue.RELEASES, time)) {
            cancel(timer);
            release.accept(timer);
        }
    }

    public void expire() {
        for (Timer timer : dueBefore(Timer.Queue.EXPIRY, progress.clock)) {
            cancel(timer);
            ((Timer.Expire) timer).keys().forEach(key -> commit.delete(Key.untyped(key)));
        }
    }

    private List<Timer> dueBefore(Timer.Queue queue, Instant time) {
        Instant next = progress.nextTimers.get(queue);
        if (next == null || !next.isBefore(time)) {
            return List.of();
        }
        var due = new ArrayList<Timer>();
        progress.nextTimers.remove(queue);
        // Starting at the next one skips the store's tombstones of all those before it.
        try (Cursor<Timer> timers =
                commit.scan(StoreKeys.timers(cluster, queue), StoreKeys.ascending(next.toEpochMilli()))) {
            while (!progress.nextTimers.containsKey(queue) && timers.hasNext()) {
                Timer timer = timers.next().value();
                if (timer.due().isBefore(time) && due.size() < Event.SWEEP_STEP) {
                    due.add(timer);
                } else {
                    progress.nextTimers.put(queue, timer.due());
                }
            }
        }
        return due;
    }

    private Key<Timer> key(Timer timer) {
        return StoreKeys.timers(cluster, timer.queue())
                .key(StoreKeys.ascending(timer.due().toEpochMilli()) + "/" + timer.subject());
    }
}
