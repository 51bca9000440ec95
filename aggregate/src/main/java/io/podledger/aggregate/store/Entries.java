package io.podledger.aggregate.store;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;

/** Reads entries that have been through Kafka, where others can write. */
public final class Entries {
    private Entries() {}

    /** Throws a Failure that names the entry. */
    public static <T> T decode(String key, byte[] value, Class<T> type) {
        try {
            return Codec.decode(value, type);
        } catch (Failure newer) {
            throw Failure.unavailable("the state's entry " + key
                    + " is a newer podledger's, or damaged: upgrade this one, or run `podledger rebuild`");
        } catch (RuntimeException damaged) {
            throw Failure.unavailable(
                    "the state's entry " + key + " is damaged: stop every serve, and run `podledger rebuild`");
        }
    }

    /** Throws a Failure for a store that a newer release has laid out. */
    public static StoreHeader header(StoreReader store) {
        StoreHeader header = store.get(StoreKeys.header());
        if (header == null) {
            return headerOfUnmarked(store);
        } else if (header.schema() > StoreHeader.SCHEMA) {
            throw Failure.unavailable("the state has schema " + header.schema() + ", and this podledger knows up to "
                    + StoreHeader.SCHEMA + ": upgrade it");
        }
        return header;
    }

    /** 0.1.0 wrote no header. */
    private static StoreHeader headerOfUnmarked(StoreReader store) {
        var latest = new TreeMap<String, Instant>();
        long applied = -1;
        for (Row<ClusterEntry> cluster : store.rows(StoreKeys.clusters())) {
            ProgressEntry progress = requireNonNull(store.get(StoreKeys.progress(cluster.name())));
            latest.put(cluster.name(), progress.clock());
            applied = Math.max(applied, progress.offset());
        }
        return new StoreHeader(StoreHeader.SCHEMA, latest.isEmpty() ? List.of() : List.of(1), applied, 0, latest);
    }

    /** Many clusters have no VPA, LimitRange or RuntimeClass, and a scan costs several times this look-up. */
    public static boolean mayHaveAny(StoreReader store, String cluster, GroupKind kind) {
        ProgressEntry progress = store.get(StoreKeys.progress(cluster));
        return progress == null || progress.objects().containsKey(kind);
    }
}
