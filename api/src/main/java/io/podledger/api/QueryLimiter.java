package io.podledger.api;

import io.podledger.api.route.Route;
import io.podledger.model.Failure;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets only a few of the questions that take much memory be worked out at once. */
public final class QueryLimiter {
    static final int AT_ONCE = 4;

    /** The long questions about the past share DuckDB's memory, and so one queue. Each takes seconds at the most, so they wait longer. */
    static final int OF_THE_PAST = 2;

    private static final int PATIENCE_FOR_THE_PAST = 4;

    private final Semaphore past = new Semaphore(OF_THE_PAST, true);
    private final Map<Route, Semaphore> places = Map.of(
            Route.REFUSED,
            new Semaphore(AT_ONCE, true),
            Route.FIT,
            new Semaphore(AT_ONCE, true),
            Route.REPORT,
            past,
            Route.RUNS,
            past,
            Route.BUDGETS,
            past,
            Route.STATEMENT,
            past,
            Route.EXPORT,
            past,
            Route.EXPORT_DAY,
            past,
            Route.CHANGES,
            past);
    private final Duration patience;

    public QueryLimiter(Duration patience) {
        this.patience = patience;
    }

    <T> T pass(Route route, Supplier<T> work) {
        Semaphore free = places.get(route);
        if (free == null) {
            return work.get();
        } else if (!enter(free)) {
            throw Failure.unavailable("this server is already working on " + (free.equals(past) ? OF_THE_PAST : AT_ONCE)
                    + " such questions");
        }
        try {
            return work.get();
        } finally {
            free.release();
        }
    }

    private boolean enter(Semaphore free) {
        try {
            return free.tryAcquire(
                    patience.toMillis() * (free.equals(past) ? PATIENCE_FOR_THE_PAST : 1), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
