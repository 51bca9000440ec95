package io.podledger.aggregate.store;

import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has changed since the last commit. Reading through it sees those changes. */
public final class Commit implements StoreReader {
    private static final int MOST_UNWRITTEN = 20_000;

    private record Unwritten<T>(Key<T> key, WorkingRow<T> row) {}

    private record Announcement(Topic topic, String key, Versioned value) {}

    /** An entry that has no mutable form. */
    private static final class Plain<T> extends WorkingRow<T> {
        private final Key<T> key;
        private final @Nullable T value;

        Plain(Key<T> key, @Nullable T value, boolean stored) {
            super(stored);
            this.key = key;
            this.value = value;
        }

        @Override
        protected Key<T> key() {
            return key;
        }

        @Override
        protected @Nullable T entry() {
            return value;
        }

        @Override
        protected boolean exists() {
            return value != null;
        }
    }

    private final Store store;
    private final Outputs outputs;

    /** In order, so that a scan need write only its own range. Neighbours are also cheaper to store and compress together. */
    private final NavigableMap<String, Unwritten<?>> unwritten = new TreeMap<>();

    private final List<Announcement> announcements = new ArrayList<>();

    public Commit(Store store, Outputs outputs) {
        this.store = store;
        this.outputs = outputs;
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Unwritten<?> changed = unwritten.get(key.text());
        return changed == null ? store.get(key) : key.type().cast(changed.row.entry());
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        write(unwritten.subMap(range.prefix(), range.end()));
        return store.scan(range, after);
    }

    /** All changes to its key must come through this one row. */
    public <T> void changed(WorkingRow<T> row) {
        if (!row.markUnwritten()) {
            Key<T> key = row.key();
            unwritten.put(key.text(), new Unwritten<>(key, row));
        }
    }

    public <T> void put(Key<T> key, T value) {
        set(key, value, true);
    }

    /** For a key that is known to be new. If it is deleted before the commit, it is never written. */
    public <T> void insert(Key<T> key, T value) {
        set(key, value, false);
    }

    /** For an entry that will not change again, and so gains nothing by waiting on the heap. */
    public <T> void putFinal(Key<T> key, T value) {
        if (unwritten.containsKey(key.text())) {
            put(key, value);
        } else {
            store.put(key, value);
        }
    }

    public void delete(Key<?> key) {
        set(key, null, true);
    }

    /** A table's record that must not give way to a later one of its key. A null value is a tombstone. */
    public void publishNow(Topic topic, String key, @Nullable Versioned value) {
        outputs.publish(topic, key, value);
    }

    /** A record of a topic that is no table. It follows the tables' records that it may speak of. */
    public void announce(Topic topic, String key, Versioned value) {
        announcements.add(new Announcement(topic, key, value));
    }

    public void corrected(String cluster, Correction correction) {
        outputs.corrected(cluster, correction);
    }

    /** Changes that wait take room too, so it should be written now, however far off the commit is. */
    public boolean isFull() {
        return unwritten.size() + announcements.size() > MOST_UNWRITTEN;
    }

    public void write() {
        write(unwritten);
        announcements.forEach(record -> outputs.publish(record.topic, record.key, record.value));
        announcements.clear();
    }

    private <T> void set(Key<T> key, @Nullable T value, boolean mayBeStored) {
        Unwritten<?> earlier = unwritten.get(key.text());
        boolean stored = earlier == null ? mayBeStored : earlier.row.mayBeStored();
        if (value == null && !stored) {
            unwritten.remove(key.text());
        } else {
            changed(new Plain<>(key, value, stored));
        }
    }

    private void write(Map<String, Unwritten<?>> rows) {
        rows.values().forEach(this::write);
        rows.clear();
    }

    private <T> void write(Unwritten<T> changed) {
        changed.row.writeTo(store, changed.key, outputs);
    }
}
