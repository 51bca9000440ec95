package io.podledger.aggregate.internal.commit;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.ledger.Tally;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a partition's store says of itself.
 *
 * @param schema of the store's layout
 * @param rules the versions of the rules that computed it, in the order in which they did
 * @param applied the offset of the last record of the log that it reflects, or -1
 * @param shift what to add to an offset so that it never goes back, though the log was moved to where offsets are lower
 * @param latest by cluster, the latest time on any event that it reflects
 */
public record StoreHeader(int schema, List<Integer> rules, long applied, long shift, Map<String, Instant> latest) {
    public static final int SCHEMA = 1;

    /** Raise it when the same events would give other figures or completions. */
    public static final int RULES = 2;

    public static Key<StoreHeader> key() {
        return new Key<>("m/header", StoreHeader.class);
    }

    /** Throws a Failure for a store that a newer release has laid out. */
    public static StoreHeader of(StoreReader store) {
        StoreHeader header = store.get(key());
        if (header == null) {
            return ofUnmarked(store);
        } else if (header.schema > SCHEMA) {
            throw Failure.unavailable("the state has schema " + header.schema + ", and this podledger knows up to "
                    + SCHEMA + ": upgrade it");
        }
        return header;
    }

    /** 0.1.0 wrote no header. */
    private static StoreHeader ofUnmarked(StoreReader store) {
        var latest = new TreeMap<String, Instant>();
        long applied = -1;
        for (Row<ClusterEntry> cluster : store.rows(Keys.CLUSTERS)) {
            Tally progress = requireNonNull(store.get(Keys.tally(cluster.name())));
            latest.put(cluster.name(), progress.clock());
            applied = Math.max(applied, progress.offset());
        }
        return new StoreHeader(SCHEMA, latest.isEmpty() ? List.of() : List.of(1), applied, 0, latest);
    }
}
