package io.podledger.aggregate.streams;

import io.podledger.aggregate.internal.commit.Storage;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the entries that were written last decoded, for a fold that reads each again before it changes it. */
final class CachingStorage implements Storage {
    /** What an entry costs beside its value, in the same measure. */
    private static final int OVERHEAD_BYTES = 64;

    private record Slot(Object value, int bytes) {}

    private final Storage storage;
    private final LongSupplier budget;

    /** The one used longest ago comes first. */
    private final Map<String, Slot> slots = new LinkedHashMap<>(1024, 0.75f, true);

    private long bytes;

    /** The budget is for the entries' encoded size; decoded, they take several times that. */
    CachingStorage(Storage storage, LongSupplier budget) {
        this.storage = storage;
        this.budget = budget;
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Slot slot = slots.get(key.text());
        return slot == null ? storage.get(key) : key.type().cast(slot.value);
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        return storage.scan(range, after);
    }

    @Override
    public void writeEncoded(Key<?> key, byte @Nullable [] value) {
        forget(key);
        storage.writeEncoded(key, value);
    }

    private void forget(Key<?> key) {
        Slot earlier = slots.remove(key.text());
        bytes -= earlier == null ? 0 : earlier.bytes;
    }

    @Override
    public <T> int write(Key<T> key, @Nullable T value) {
        forget(key);
        int encoded = storage.write(key, value);
        if (value != null) {
            slots.put(key.text(), new Slot(value, OVERHEAD_BYTES + encoded));
            bytes += OVERHEAD_BYTES + encoded;
        }
        long most = budget.getAsLong();
        for (Iterator<Slot> oldest = slots.values().iterator(); bytes > most; oldest.remove()) {
            bytes -= oldest.next().bytes;
        }
        return encoded;
    }
}
