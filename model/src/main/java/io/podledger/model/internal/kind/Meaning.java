package io.podledger.model.internal.kind;

import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an object means to the books, whatever its kind.
 *
 * @param holding what it holds, and for which application
 * @param definition the application that it defines: its parent, its claim and the state of its run
 * @param quota the limits that it sets on its namespace
 * @param supply the room that it gives its cluster
 */
public record Meaning(
        @Nullable Holding holding,
        @Nullable Definition definition,
        @Nullable QuotaFacts quota,
        @Nullable Supply supply) {
    /** The object is only stored, for queries to read. */
    public static final Meaning NONE = new Meaning(null, null, null, null);

    public static Meaning holding(Holding holding, @Nullable Definition definition) {
        return new Meaning(holding, definition, null, null);
    }

    public static Meaning defining(Definition definition) {
        return new Meaning(null, definition, null, null);
    }

    public static Meaning limiting(QuotaFacts quota) {
        return new Meaning(null, null, quota, null);
    }

    public static Meaning supplying(Supply supply) {
        return new Meaning(null, null, null, supply);
    }

    /** A pod that has overstayed its deletion holds nothing. */
    public @Nullable Holding holdingAt(Instant now) {
        if (holding == null) {
            return null;
        }
        Instant last = holding.releasedAfter();
        return last != null && now.isAfter(last) ? holding.released() : holding;
    }
}
