package io.podledger.aggregate.sync;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a ledger keeps of the past. None of it changes the present figures.
 *
 * @param retention for how long, by the log's own time
 * @param since with {@code until}, the instants that history is kept for, both included; absent for all
 * @param teamLabel takes the place of the label that the log names
 * @param pods whether each pod has an account of its own
 */
public record LedgerConfig(
        Duration retention,
        @Nullable Instant since,
        Instant until,
        @Nullable String teamLabel,
        boolean pods) {
    public static final int DEFAULT_DAYS = 100;
    public static final LedgerConfig DEFAULT = forDays(DEFAULT_DAYS);

    /** Only what the present figures and the completions need. */
    public static final LedgerConfig NO_HISTORY = only(Instant.MIN, Instant.MIN, null, false);

    public static LedgerConfig forDays(int days) {
        return new LedgerConfig(Duration.ofDays(days), null, Instant.MAX, null, false);
    }

    /** For a replay, which has one question and may read years of events into memory. */
    public static LedgerConfig only(Instant since, Instant until, @Nullable String teamLabel, boolean pods) {
        return new LedgerConfig(Duration.ofDays(36_500), since, until, teamLabel, pods);
    }

    /** Whether history expires as the clock moves. Otherwise only the window's is ever stored. */
    public boolean isRolling() {
        return since == null;
    }

    /** Whether any of the time from one instant until another can be asked about. */
    public boolean keeps(Instant from, Instant to) {
        return since == null || (to.isAfter(since) && !from.isAfter(until));
    }
}
