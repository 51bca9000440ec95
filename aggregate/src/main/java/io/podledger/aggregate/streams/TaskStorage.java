package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Store;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A task's Streams store, with its uncommitted writes. */
final class TaskStorage implements Store {
    private final KeyValueStore<String, byte[]> store;
    private final EncodedReader reader;
    private final CommittedView view;

    /** Absent if the store had keys already. */
    private final @Nullable WrittenKeys written;

    TaskStorage(KeyValueStore<String, byte[]> store, CommittedView view) {
        this.store = store;
        this.reader = new EncodedReader(store);
        this.view = view;
        try (KeyValueIterator<String, byte[]> all = store.all()) {
            this.written = all.hasNext() ? null : new WrittenKeys();
        }
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        return written == null || written.mayHave(key) ? reader.get(key) : null;
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        return reader.scan(range, after);
    }

    @Override
    public void putEncoded(Key<?> key, byte @Nullable [] value) {
        view.written(key, value);
        if (written != null) {
            written.add(key);
        }
        // Unlike delete(), putting null does not read the old value first.
        store.put(key.text(), value);
    }
}
