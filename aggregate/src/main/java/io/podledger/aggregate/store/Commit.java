package io.podledger.aggregate.store;

import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has changed since the last commit. Reading through it sees those changes. */
public final class Commit implements StoreReader {
    private static final int MOST_UNWRITTEN = 20_000;

    private record Announcement(Topic topic, String key, Versioned value) {}

    /** The last word on a key of the topic of spans, which may have had none before this commit. */
    private record Latest(@Nullable Versioned value, boolean isNew) {}

    /** An entry that has no mutable form. */
    private static final class Plain<T> extends WorkingRow<T> {
        private final Key<T> key;
        private @Nullable Object value;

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
            return key.type().cast(value);
        }

        @Override
        protected boolean exists() {
            return value != null;
        }
    }

    private final Store store;
    private final Outputs outputs;

    /** In order, so that a scan finds those of its range. Neighbours are also cheaper to store and compress together. */
    private final NavigableMap<String, Unwritten<?>> unwritten = new TreeMap<>();

    /** The same, for look-ups, which far outnumber the keys. */
    private final Map<String, Unwritten<?>> byKey = new HashMap<>();

    private final List<Announcement> announcements = new ArrayList<>();

    /** In the order of their last changes. */
    private final Map<String, Latest> spans = new LinkedHashMap<>();

    /** A control record may speak of all the spans before it, so none may overtake it. */
    private boolean controlWaits;

    public Commit(Store store, Outputs outputs) {
        this.store = store;
        this.outputs = outputs;
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Unwritten<?> changed = byKey.get(key.text());
        return changed == null ? store.get(key) : key.type().cast(changed.row().entry());
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        NavigableMap<String, Unwritten<?>> changed = unwritten.subMap(range.start(after), true, range.end(), false);
        Cursor<T> stored = store.scan(range, after);
        return changed.isEmpty() ? stored : new OverlaidCursor<>(range, stored, changed);
    }

    /** All changes to its key must come through this one row. */
    public <T> void changed(WorkingRow<T> row) {
        if (!row.markUnwritten()) {
            Key<T> key = row.key();
            var changed = new Unwritten<>(key, row);
            unwritten.put(key.text(), changed);
            byKey.put(key.text(), changed);
        }
    }

    public <T> void put(Key<T> key, T value) {
        set(key, value, true);
    }

    /** For a key that is known to be new. If it is deleted before the commit, it is never written. */
    public <T> void insert(Key<T> key, T value) {
        set(key, value, false);
    }

    /** For an entry that will hardly change again, and so gains nothing by waiting on the heap. */
    public <T> void putFinal(Key<T> key, T value) {
        if (byKey.containsKey(key.text())) {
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

    /**
     * A record of the topic of spans. Of an open span, only the last in a commit goes out.
     *
     * @param value null for a tombstone
     * @param isNew the topic has nothing under that key
     */
    public void publishSpan(String key, @Nullable Versioned value, boolean isNew) {
        Latest earlier = spans.remove(key);
        boolean unpublished = earlier == null ? isNew : earlier.isNew;
        if (value instanceof Span span && !span.isOpen() && !controlWaits) {
            // It will hardly change again, and is cheaper to write while it is at hand.
            outputs.publish(Topic.SPANS, key, value);
        } else if (value != null || !unpublished) {
            spans.put(key, new Latest(value, unpublished));
        }
    }

    public void publish(ControlRecord record) {
        controlWaits = true;
        publishSpan(record.key(), record, false);
    }

    public void corrected(String cluster, Correction correction) {
        outputs.corrected(cluster, correction);
    }

    /** Changes that wait take room too, so it should be written now, however far off the commit is. */
    public boolean isFull() {
        return unwritten.size() + announcements.size() + spans.size() > MOST_UNWRITTEN;
    }

    public void write() {
        unwritten.values().forEach(changed -> changed.writeTo(store, outputs));
        unwritten.clear();
        byKey.clear();
        spans.forEach((key, latest) -> outputs.publish(Topic.SPANS, key, latest.value));
        spans.clear();
        controlWaits = false;
        announcements.forEach(record -> outputs.publish(record.topic, record.key, record.value));
        announcements.clear();
    }

    private <T> void set(Key<T> key, @Nullable T value, boolean mayBeStored) {
        Unwritten<?> earlier = byKey.get(key.text());
        boolean stored = earlier == null ? mayBeStored : earlier.row().mayBeStored();
        if (value == null && !stored) {
            unwritten.remove(key.text());
            byKey.remove(key.text());
        } else if (earlier != null && earlier.row() instanceof Plain<?> waiting) {
            waiting.value = value;
        } else {
            changed(new Plain<>(key, value, stored));
        }
    }
}
