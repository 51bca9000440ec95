package io.podledger.aggregate.store;

import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import java.util.List;
import java.util.Map;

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

    /** Throws a Failure for a store that another release has laid out. */
    public static StoreHeader header(StoreReader store) {
        StoreHeader header = store.get(StoreKeys.header());
        if (header == null && store.rows(StoreKeys.clusters(), null, 1).isEmpty()) {
            return new StoreHeader(StoreHeader.SCHEMA, List.of(), -1, 0, Map.of());
        } else if (header == null || header.schema() < StoreHeader.SCHEMA) {
            throw Failure.unavailable("the state is an earlier release's: start `podledger serve`, which upgrades it");
        } else if (header.schema() > StoreHeader.SCHEMA) {
            throw Failure.unavailable("the state has schema " + header.schema() + ", and this podledger knows up to "
                    + StoreHeader.SCHEMA + ": upgrade it");
        }
        return header;
    }

    /** Many clusters have no VPA, LimitRange or RuntimeClass, and a scan costs several times this look-up. */
    public static boolean mayHaveAny(StoreReader store, String cluster, GroupKind kind) {
        ProgressEntry progress = store.get(StoreKeys.progress(cluster));
        return progress == null || progress.objects().containsKey(kind);
    }
}
