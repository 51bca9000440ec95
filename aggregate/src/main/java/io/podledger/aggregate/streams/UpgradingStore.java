package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.HeldRecord;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a store's upgrade. A task cannot leave its records unread, so they wait in the store meanwhile, and are then applied in order. */
final class UpgradingStore {

    /** Takes a record of the log. */
    interface Fold {
        void apply(byte @Nullable [] key, byte @Nullable [] value, long offset);
    }

    /** Far within a transaction's time, also for a thread that has several partitions. */
    private static final long NANOS_AT_ONCE = TimeUnit.MILLISECONDS.toNanos(200);

    private static final int RECORDS_AT_ONCE = 500;

    private final Store store;
    private @Nullable StoreUpgrade upgrade;
    private @Nullable String lastApplied;

    private UpgradingStore(Store store, @Nullable StoreUpgrade upgrade) {
        this.store = store;
        this.upgrade = upgrade;
    }

    /** Null if there is nothing to upgrade, and no record waits. */
    static @Nullable UpgradingStore of(Store store, @Nullable StoreUpgrade upgrade) {
        return upgrade == null && store.rows(StoreKeys.heldRecords(), null, 1).isEmpty()
                ? null
                : new UpgradingStore(store, upgrade);
    }

    void hold(byte @Nullable [] key, byte @Nullable [] value, long offset) {
        store.put(
                StoreKeys.heldRecords().key(StoreKeys.ascending(offset)),
                new HeldRecord(offset, encoded(key), encoded(value)));
        lastApplied =
                lastApplied != null && lastApplied.compareTo(StoreKeys.ascending(offset)) < 0 ? lastApplied : null;
    }

    /** Works for a moment. Returns whether there is more to do. */
    boolean advance(Fold fold) {
        long start = System.nanoTime();
        boolean more = true;
        while (more && System.nanoTime() - start < NANOS_AT_ONCE) {
            if (upgrade == null) {
                more = applySome(fold);
            } else if (!upgrade.step()) {
                upgrade = null;
            }
        }
        return more;
    }

    String progress() {
        return upgrade == null ? "it is taking the events that came meanwhile" : upgrade.progress();
    }

    private boolean applySome(Fold fold) {
        List<Row<HeldRecord>> rows = store.rows(StoreKeys.heldRecords(), lastApplied, RECORDS_AT_ONCE);
        for (Row<HeldRecord> row : rows) {
            fold.apply(
                    decoded(row.value().key()),
                    decoded(row.value().value()),
                    row.value().offset());
            store.delete(StoreKeys.heldRecords().key(row.name()));
            lastApplied = row.name();
        }
        return rows.size() == RECORDS_AT_ONCE;
    }

    private static @Nullable String encoded(byte @Nullable [] bytes) {
        return bytes == null ? null : Base64.getEncoder().encodeToString(bytes);
    }

    private static byte @Nullable [] decoded(@Nullable String text) {
        return text == null ? null : Base64.getDecoder().decode(text);
    }
}
