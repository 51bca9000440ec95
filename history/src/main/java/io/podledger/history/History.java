package io.podledger.history;

import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.history.table.HistoryTables;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gives questions the past. */
public interface History {
    /** For questions that are all about the present. */
    History NONE = () -> {
        throw new IllegalStateException("the past is not at hand here");
    };

    /** With all that had been published when it was called, if that can be had soon. Throws a Failure while it is not ready. */
    HistoryTables tables();

    /** How long one statement of a question may take. Zero is no limit. */
    default Duration timeLimit() {
        return Duration.ZERO;
    }

    /** Absent where it is always ready. */
    default StatusQueries.@Nullable HistoryStatus status() {
        return null;
    }
}
