package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.StoredSpan;
import io.podledger.aggregate.store.entry.TeamShare;
import java.util.BitSet;
import java.util.Set;

/**
 * Which entries a store that began empty may have, as a bit for each hash of a key. RocksDB takes microseconds to say that it lacks one, and
 * a first sync asks that several times for each pod. As the bits fill up, it only spares fewer look-ups.
 */
final class WrittenKeys {
    private static final Set<Class<?>> FOR_EACH_POD = Set.of(ObjectEntry.class, StoredSpan.class, TeamShare.class);
    private static final int BITS = 22;

    private final BitSet hashes = new BitSet();

    void add(Key<?> key) {
        if (FOR_EACH_POD.contains(key.type())) {
            hashes.set(bitOf(key));
        }
    }

    boolean mayHave(Key<?> key) {
        return !FOR_EACH_POD.contains(key.type()) || hashes.get(bitOf(key));
    }

    /** Names that differ in a digit have hashes that are close, which the product spreads. */
    private static int bitOf(Key<?> key) {
        return (key.text().hashCode() * 0x9e3779b9) >>> (Integer.SIZE - BITS);
    }
}
