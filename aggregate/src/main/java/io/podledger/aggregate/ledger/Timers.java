package io.podledger.aggregate.ledger;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.model.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.function.Consumer;

/** What falls due by the ledger's clock. */
final class Timers {
    /** How long the store keeps what is past. The topics keep it longer. */
    static final Duration RETENTION = Duration.ofDays(100);

    private final Step step;

    Timers(Step step) {
        this.step = step;
    }

    void set(Timer timer) {
        step.store.put(key(timer), timer);
        if (step.nextTimer == null || timer.due().isBefore(step.nextTimer)) {
            step.nextTimer = timer.due();
        }
    }

    void cancel(Timer timer) {
        step.store.delete(key(timer));
    }

    void expireLater(Key<?>... keys) {
        set(new Timer.Expire(
                step.now.plus(RETENTION), Arrays.stream(keys).map(Key::text).toList()));
    }

    /** Fires each at its own time, so that a release takes effect when it was due and not when it was noticed. */
    void fireBefore(Instant time, Consumer<Timer.Release> onRelease) {
        Instant next = step.nextTimer;
        if (next == null || !next.isBefore(time)) {
            return;
        }
        var due = new ArrayList<Timer>();
        step.nextTimer = null;
        // Starting at the next one skips the store's tombstones of all those before it.
        try (Cursor<Timer> timers = step.store.scan(Keys.timers(step.cluster), Keys.ascending(next.toEpochMilli()))) {
            while (step.nextTimer == null && timers.hasNext()) {
                Timer timer = timers.next().value();
                if (timer.due().isBefore(time) && due.size() < Event.SWEEP_STEP) {
                    due.add(timer);
                } else {
                    step.nextTimer = timer.due();
                }
            }
        }
        for (Timer timer : due) {
            cancel(timer);
            if (timer instanceof Timer.Release release) {
                step.advanceTo(timer.due());
                onRelease.accept(release);
            } else if (timer instanceof Timer.Expire expire) {
                expire.keys().forEach(key -> step.store.delete(new Key<>(key, Object.class)));
            }
        }
    }

    private Key<Timer> key(Timer timer) {
        return Keys.timers(step.cluster).key(Keys.ascending(timer.due().toEpochMilli()) + "/" + timer.subject());
    }
}
