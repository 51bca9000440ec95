package io.podledger.aggregate.ledger;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;

/**
 * What falls due by the ledger's clock. Releases and expiry queue apart, so that a backlog of expiry can never delay a
 * release, and with it change a figure.
 */
final class Timers {
    private final Step step;

    Timers(Step step) {
        this.step = step;
    }

    void set(Timer timer) {
        step.store.put(key(timer), timer);
        step.nextTimers.merge(timer.queue(), timer.due(), BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    void cancel(Timer timer) {
        step.store.delete(key(timer));
    }

    void expireLater(Key<?>... keys) {
        set(new Timer.Expire(
                step.now.plus(step.keeping.retention()),
                Arrays.stream(keys).map(Key::text).toList()));
    }

    /** Fires each at its own time, so that a release takes effect when it was due and not when it was noticed. */
    void releaseBefore(Instant time, Consumer<Timer.Release> onRelease) {
        for (Timer timer : dueBefore(Timer.Queue.RELEASES, time)) {
            cancel(timer);
            step.advanceTo(timer.due());
            onRelease.accept((Timer.Release) timer);
        }
    }

    void expire(Accounts accounts) {
        int budget = Event.SWEEP_STEP;
        for (Timer timer : dueBefore(Timer.Queue.EXPIRY, step.now)) {
            if (budget <= 0) {
                set(timer);
                return;
            }
            cancel(timer);
            if (timer instanceof Timer.Prune prune) {
                budget -= 1 + accounts.prune(prune, budget);
                step.expiredBefore(prune.endedBefore());
            } else if (timer instanceof Timer.Expire expire) {
                expire.keys().forEach(key -> step.store.delete(new Key<>(key, Object.class)));
                budget--;
            }
        }
    }

    private List<Timer> dueBefore(Timer.Queue queue, Instant time) {
        Instant next = step.nextTimers.get(queue);
        if (next == null || !next.isBefore(time)) {
            return List.of();
        }
        var due = new ArrayList<Timer>();
        step.nextTimers.remove(queue);
        // Starting at the next one skips the store's tombstones of all those before it.
        try (Cursor<Timer> timers =
                step.store.scan(Keys.timers(step.cluster, queue), Keys.ascending(next.toEpochMilli()))) {
            while (!step.nextTimers.containsKey(queue) && timers.hasNext()) {
                Timer timer = timers.next().value();
                if (timer.due().isBefore(time) && due.size() < Event.SWEEP_STEP) {
                    due.add(timer);
                } else {
                    step.nextTimers.put(queue, timer.due());
                }
            }
        }
        return due;
    }

    private Key<Timer> key(Timer timer) {
        return Keys.timers(step.cluster, timer.queue())
                .key(Keys.ascending(timer.due().toEpochMilli()) + "/" + timer.subject());
    }
}
