package io.podledger.aggregate.sync;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a ledger keeps of the past. None of it changes the present figures.
 *
 * @param retention for how long, by the log's own time
 * @param teamLabel takes the place of the label that the log names
 * @param remembersRuns it keeps the id of each completion, so that none is announced twice
 */
public record LedgerConfig(Duration retention, @Nullable String teamLabel, boolean remembersRuns) {

    public static final int DEFAULT_DAYS = 400;
    public static final LedgerConfig DEFAULT = forDays(DEFAULT_DAYS);
    public static final LedgerConfig REPLAY = forReplay(null);

    public static LedgerConfig forDays(int days) {
        return new LedgerConfig(Duration.ofDays(days), null, true);
    }

    /** Nothing expires, and nothing that is stored grows with the log. Its reader passes over a completion that comes again. */
    public static LedgerConfig forReplay(@Nullable String teamLabel) {
        return new LedgerConfig(Duration.ofDays(36_500), teamLabel, false);
    }
}
