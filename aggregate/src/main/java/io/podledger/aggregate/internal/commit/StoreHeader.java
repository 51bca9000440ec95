package io.podledger.aggregate.internal.commit;

import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a partition's store says of itself.
 *
 * @param schema of the store's layout
 * @param rules the versions of the rules that computed it, in the order in which they did
 */
public record StoreHeader(int schema, List<Integer> rules) {
    public static final int SCHEMA = 1;

    /** Raise it when the same events would give other figures or completions. */
    public static final int RULES = 1;

    /** 0.1.0 wrote no header. */
    private static final StoreHeader OF_0_1_0 = new StoreHeader(1, List.of(1));

    public static Key<StoreHeader> key() {
        return new Key<>("m/header", StoreHeader.class);
    }

    /** Throws a Failure for a store that a newer release has laid out. */
    public static StoreHeader of(StoreReader store) {
        StoreHeader header = store.get(key());
        if (header == null) {
            return store.rows(Keys.CLUSTERS, null, 1).isEmpty() ? new StoreHeader(SCHEMA, List.of()) : OF_0_1_0;
        } else if (header.schema > SCHEMA) {
            throw Failure.unavailable("the state has schema " + header.schema + ", and this podledger knows up to "
                    + SCHEMA + ": upgrade it");
        }
        return header;
    }

    /** As it is once this release has applied an event. */
    public StoreHeader continued() {
        return new StoreHeader(
                SCHEMA,
                Stream.concat(rules.stream(), Stream.of(RULES)).distinct().toList());
    }
}
