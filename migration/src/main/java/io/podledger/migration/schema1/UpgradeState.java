package io.podledger.migration.schema1;

import io.podledger.model.Stored;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the upgrade has come. It is stored in the transaction of each step.
 *
 * @param cluster in the clearing, the letters of the families that are left
 * @param row the last that its phase has finished
 * @param within how far it has come in the next, if that is a long one
 * @param rows how many it has converted in all
 */
@Stored("cluster phase row within rows")
record UpgradeState(
        String cluster,
        Phase phase,
        @Nullable String row,
        @Nullable Within within,
        long rows) {

    enum Phase {
        /** First, since readers cut the spans that came before a correction of the clock. */
        CORRECTIONS,
        BLIND,
        METERS,
        ACCOUNTS,
        REMAINDERS,
        QUOTAS,
        COMPLETIONS,
        WAITING,
        TIMERS,
        NAMESPACES,
        CLEARING;

        /** From 1. */
        int number() {
            return List.of(values()).indexOf(this) + 1;
        }

        Phase next() {
            return values()[number()];
        }
    }

    /**
     * A place in a series of figures.
     *
     * @param figures those that stand from that time
     * @param heldSince when they last were none
     */
    @Stored("time figures heldSince")
    record Within(Instant time, Figures figures, Instant heldSince) {}
}
