package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a partition's store says of itself.
 *
 * @param schema of the store's layout
 * @param rules the versions of the rules that computed it, in the order in which they did
 * @param applied the offset of the last record of the log that it reflects, or -1
 * @param shift what to add to an offset so that it never goes back, though the log was moved to where offsets are lower
 * @param latest by cluster, the latest time on any event that it reflects
 */
@Stored("schema rules applied shift latest")
public record StoreHeader(int schema, List<Integer> rules, long applied, long shift, Map<String, Instant> latest) {
    public static final int SCHEMA = 2;

    /** Raise it when the same events would give other figures or completions. */
    public static final int RULES = 3;
}
