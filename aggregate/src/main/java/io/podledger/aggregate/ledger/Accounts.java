package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.Amount;
import io.podledger.model.output.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the history: gathers what an event changes for each subject, and posts one change to each. */
final class Accounts {
    /** What a run's pods held, in all and at most. */
    record Reading(Instant since, Amount milliseconds, Amount peak) {}

    private final Step step;
    private final Timers timers;
    private final Map<Subject, Figures> changes = new LinkedHashMap<>();

    Accounts(Step step, Timers timers) {
        this.step = step;
        this.timers = timers;
    }

    void add(Subject subject, Figures figures) {
        changes.merge(subject, figures, Figures::plus);
    }

    void flush() {
        changes.forEach((subject, change) -> {
            if (!change.equals(Figures.NONE)) {
                post(subject, change);
            }
        });
        changes.clear();
    }

    private void post(Subject subject, Figures change) {
        Key<Account> key = Keys.account(step.cluster, subject);
        Account stored = step.store.get(key);
        Account before = stored == null
                ? new Account(step.now, Figures.NONE, Stretch.from(Balance.empty(step.now)), null)
                : stored;
        // One timer for each account and day on which it changed, in place of one for each stretch.
        Instant midnight = step.now.truncatedTo(ChronoUnit.DAYS);
        if (step.keeping.since() == null
                && (stored == null || before.latest().lastChange().isBefore(midnight))) {
            Instant dayEnd = midnight.plus(Duration.ofDays(1));
            timers.set(new Timer.Prune(dayEnd.plus(step.keeping.retention()), subject, dayEnd));
        }
        Figures figures = before.figures().plus(change);
        boolean full = before.latest().isFullAt(step.now);
        if (full && step.keeping.keeps(before.latest().start().from(), step.now)) {
            step.store.put(
                    Keys.stretches(step.cluster, subject).key(Keys.ascending(step.now.toEpochMilli())),
                    before.latest());
        }
        var after = new Account(
                before.opened(),
                figures,
                full ? before.latest().next(step.now, figures) : before.latest().with(step.now, change),
                null);
        Account.Meter meter = before.meter();
        if (meter != null) {
            after = after.with(
                    new Account.Meter(meter.since(), meter.base(), meter.peak().max(figures.held()), meter.read()));
        } else if (subject.type() == Subject.Type.APPLICATION) {
            after = after.meteredFrom(step.now);
        }
        step.store.put(key, after);
    }

    /** Starts a run's count, unless one is going that began with its pods: they may be seen before its object. */
    void startMeter(Subject application, boolean evenIfRunning) {
        Key<Account> key = Keys.account(step.cluster, application);
        Account account = step.store.get(key);
        if (account != null && (evenIfRunning || requireNonNull(account.meter()).read())) {
            step.store.put(key, account.meteredFrom(step.now));
        }
    }

    Reading readMeter(Subject application) {
        Key<Account> key = Keys.account(step.cluster, application);
        Account account = step.store.get(key);
        if (account == null) {
            return new Reading(step.now, Amount.NONE, Amount.NONE);
        }
        Account.Meter meter = requireNonNull(account.meter());
        step.store.put(key, account.with(new Account.Meter(meter.since(), meter.base(), meter.peak(), true)));
        return new Reading(
                meter.since(),
                account.latest().accruedBy(step.now, Balance.Basis.HELD).minus(meter.base()),
                meter.peak());
    }

    /** Removes up to so many expired stretches, and returns how many. */
    int prune(Timer.Prune timer, int most) {
        Range<Stretch> stretches = Keys.stretches(step.cluster, timer.account());
        String limit = Keys.ascending(timer.endedBefore().toEpochMilli());
        var expired = new ArrayList<String>();
        try (Cursor<Stretch> rows = step.store.scan(stretches, null)) {
            for (String end = nextName(rows);
                    end != null && end.compareTo(limit) < 0 && expired.size() < most;
                    end = nextName(rows)) {
                expired.add(end);
            }
        }
        expired.forEach(end -> step.store.delete(stretches.key(end)));
        Key<Account> key = Keys.account(step.cluster, timer.account());
        Account account = step.store.get(key);
        if (expired.size() == most) {
            timers.set(timer);
        } else if (account != null && account.isEmptySince(timer.endedBefore().minusMillis(1))) {
            step.store.delete(key);
        }
        return expired.size();
    }

    private static @Nullable String nextName(Cursor<Stretch> rows) {
        return rows.hasNext() ? rows.next().name() : null;
    }
}
