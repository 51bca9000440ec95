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

/** Keeps the history: gathers what an event changes for each subject, and writes one new balance for each. */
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
        Account account = step.store.get(key);
        Balance before = account == null ? Balance.empty(step.now) : account.balance();
        if (before.from().isBefore(step.now) && step.keeping.keeps(before.from(), step.now)) {
            step.store.put(Keys.balances(step.cluster, subject).key(Keys.ascending(step.now.toEpochMilli())), before);
        }
        // One timer for each account and day on which it changed, in place of one for each balance.
        Instant midnight = step.now.truncatedTo(ChronoUnit.DAYS);
        if (step.keeping.since() == null && (account == null || before.from().isBefore(midnight))) {
            Instant dayEnd = midnight.plus(Duration.ofDays(1));
            timers.set(new Timer.Prune(dayEnd.plus(step.keeping.retention()), subject, dayEnd));
        }
        Balance after = before.changed(step.now, change);
        Account.Meter meter = account == null ? null : account.meter();
        if (meter != null) {
            meter = new Account.Meter(
                    meter.since(),
                    meter.base(),
                    meter.peak().max(after.figures().held()),
                    meter.read());
        } else if (subject.type() == Subject.Type.APPLICATION) {
            meter = Account.Meter.starting(after, step.now);
        }
        step.store.put(key, new Account(account == null ? step.now : account.opened(), after, meter));
    }

    /** Starts a run's count, unless one is going that began with its pods: they may be seen before its object. */
    void startMeter(Subject application, boolean evenIfRunning) {
        Key<Account> key = Keys.account(step.cluster, application);
        Account account = step.store.get(key);
        if (account != null && (evenIfRunning || requireNonNull(account.meter()).read())) {
            step.store.put(
                    key,
                    new Account(
                            account.opened(), account.balance(), Account.Meter.starting(account.balance(), step.now)));
        }
    }

    Reading readMeter(Subject application) {
        Key<Account> key = Keys.account(step.cluster, application);
        Account account = step.store.get(key);
        if (account == null) {
            return new Reading(step.now, Amount.NONE, Amount.NONE);
        }
        Account.Meter meter = requireNonNull(account.meter());
        step.store.put(
                key,
                new Account(
                        account.opened(),
                        account.balance(),
                        new Account.Meter(meter.since(), meter.base(), meter.peak(), true)));
        return new Reading(
                meter.since(),
                account.balance().accruedBy(step.now, Balance.Basis.HELD).minus(meter.base()),
                meter.peak());
    }

    /** Removes up to so many expired balances, and returns how many. */
    int prune(Timer.Prune timer, int most) {
        Range<Balance> balances = Keys.balances(step.cluster, timer.account());
        String limit = Keys.ascending(timer.endedBefore().toEpochMilli());
        var expired = new ArrayList<String>();
        try (Cursor<Balance> rows = step.store.scan(balances, null)) {
            for (String end = nextName(rows);
                    end != null && end.compareTo(limit) < 0 && expired.size() < most;
                    end = nextName(rows)) {
                expired.add(end);
            }
        }
        expired.forEach(end -> step.store.delete(balances.key(end)));
        Key<Account> key = Keys.account(step.cluster, timer.account());
        Account account = step.store.get(key);
        if (expired.size() == most) {
            timers.set(timer);
        } else if (account != null
                && account.balance().figures().equals(Figures.NONE)
                && account.balance().from().isBefore(timer.endedBefore())) {
            step.store.delete(key);
        }
        return expired.size();
    }

    private static @Nullable String nextName(Cursor<Balance> rows) {
        return rows.hasNext() ? rows.next().name() : null;
    }
}
