package io.podledger.api;

import io.podledger.api.route.PastAnswers;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.model.Failure;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets only a few of the questions that take much memory be worked out at once. */
public final class QueryLimiter {
    static final int AT_ONCE = 4;

    /** The long questions about the past share DuckDB's memory, and so one queue. */
    static final int OF_THE_PAST = 2;

    /** The short ones have their own, so that no report holds them up. */
    static final int SHORT_OF_THE_PAST = 6;

    /** Each takes seconds at the most, so they wait longer. */
    private static final int PATIENCE_FOR_THE_PAST = 4;

    private record Queue(int places, Duration patience, Semaphore free) {
        Queue(int places, Duration patience) {
            this(places, patience, new Semaphore(places, true));
        }

        boolean enter() {
            try {
                return free.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return false;
            }
        }
    }

    private final Queue refused;
    private final Queue fits;
    private final Queue longPast;
    private final Queue shortPast;

    public QueryLimiter(Duration patience) {
        refused = new Queue(AT_ONCE, patience);
        fits = new Queue(AT_ONCE, patience);
        longPast = new Queue(OF_THE_PAST, patience.multipliedBy(PATIENCE_FOR_THE_PAST));
        shortPast = new Queue(SHORT_OF_THE_PAST, patience.multipliedBy(PATIENCE_FOR_THE_PAST));
    }

    <T> T pass(Route route, Question question, Supplier<T> work) {
        Queue queue = queueOf(route, question);
        if (queue == null) {
            return work.get();
        } else if (!queue.enter()) {
            throw Failure.unavailable("this server is already working on " + queue.places + " such questions");
        }
        try {
            return work.get();
        } finally {
            queue.free.release();
        }
    }

    private @Nullable Queue queueOf(Route route, Question question) {
        return switch (route) {
            case REFUSED -> refused;
            case FIT -> fits;
            case REPORT, RUNS, BUDGETS, STATEMENT, EXPORT, EXPORT_DAY, CHANGES -> longPast;
            // Each scheduler may ask this of each of its jobs, and it mostly reads the present.
            case WAIT -> null;
            default -> PastAnswers.answers(route, question) ? shortPast : null;
        };
    }
}
