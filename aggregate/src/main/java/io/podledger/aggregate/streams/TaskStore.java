package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.codec.Codec;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A task's view of its Streams store. The entries used last are kept decoded, and a key is written once for each
 * commit, however often it changed. A task that aborts is made anew, and this with it.
 */
final class TaskStore implements Store {
    /** Changes that wait take room too, also if commits are set far apart. */
    private static final int MOST_UNWRITTEN = 20_000;

    /** What an entry costs beside its value, in the same measure. */
    private static final int OVERHEAD_BYTES = 64;

    private static final class Slot {
        private @Nullable Object value;
        private Class<?> type = Object.class;
        private int bytes = OVERHEAD_BYTES;
        private boolean unwritten;

        /** The store is known to lack the key, so deleting it needs no write. */
        private boolean absent;
    }

    private final KeyValueStore<String, byte[]> store;
    private final EncodedReader reader;
    private final long mostBytes;

    /** The one used longest ago comes first. */
    private final Map<String, Slot> slots = new LinkedHashMap<>(1024, 0.75f, true);

    /** By a key's first letter, so that a scan need write only its own family. */
    private final Map<Character, Map<String, Slot>> unwritten = new HashMap<>();

    private int waiting;
    private long bytes;

    /** The bound is on the entries' encoded size; decoded, they take several times that. */
    TaskStore(KeyValueStore<String, byte[]> store, long mostBytes) {
        this.store = store;
        this.reader = new EncodedReader(store);
        this.mostBytes = mostBytes;
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Slot slot = slots.get(key.text());
        if (slot == null) {
            byte[] stored = store.get(key.text());
            slot = add(key);
            slot.value = stored == null ? null : Codec.decode(stored, key.type());
            weigh(slot, stored);
        }
        return key.type().cast(slot.value);
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        Optional.ofNullable(unwritten.get(range.prefix().charAt(0))).ifPresent(this::write);
        return reader.scan(range, after);
    }

    @Override
    public <T> void put(Key<T> key, T value) {
        change(key, value);
    }

    @Override
    public void delete(Key<?> key) {
        change(key, null);
    }

    /** Must be called before every commit. */
    void flush() {
        unwritten.values().forEach(this::write);
        for (Iterator<Slot> oldest = slots.values().iterator(); bytes > mostBytes; oldest.remove()) {
            bytes -= oldest.next().bytes;
        }
    }

    private void change(Key<?> key, @Nullable Object value) {
        Slot found = slots.get(key.text());
        Slot slot = found == null ? add(key) : found;
        slot.value = value;
        slot.type = key.type();
        if (!slot.unwritten) {
            slot.unwritten = true;
            waiting++;
            unwritten
                    .computeIfAbsent(key.text().charAt(0), letter -> new LinkedHashMap<>())
                    .put(key.text(), slot);
        }
    }

    private Slot add(Key<?> key) {
        if (waiting > MOST_UNWRITTEN || bytes > 2 * mostBytes) {
            flush();
        }
        var slot = new Slot();
        slots.put(key.text(), slot);
        bytes += slot.bytes;
        return slot;
    }

    private void write(Map<String, Slot> family) {
        family.forEach((key, slot) -> {
            byte[] encoded = slot.value == null ? null : Codec.encode(slot.value, slot.type);
            if (encoded != null || !slot.absent) {
                // Unlike delete(), putting null does not read the old value first.
                store.put(key, encoded);
            }
            slot.unwritten = false;
            weigh(slot, encoded);
        });
        waiting -= family.size();
        family.clear();
    }

    private void weigh(Slot slot, byte @Nullable [] stored) {
        bytes -= slot.bytes;
        slot.absent = stored == null;
        slot.bytes = OVERHEAD_BYTES + (stored == null ? 0 : stored.length);
        bytes += slot.bytes;
    }
}
