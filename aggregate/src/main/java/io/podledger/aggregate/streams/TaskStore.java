package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Store;
import io.podledger.model.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * A task's view of its Streams store. Writes go straight through, so they commit with the task; the entries used last
 * are also kept decoded. A task that aborts is made anew, and this with it.
 */
final class TaskStore implements Store {
    private static final int DECODED_ENTRIES = 4096;

    private final KeyValueStore<String, byte[]> store;
    private final EncodedReader reader;
    private final Map<String, Object> decoded = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Object> eldest) {
            return size() > DECODED_ENTRIES;
        }
    };

    TaskStore(KeyValueStore<String, byte[]> store) {
        this.store = store;
        this.reader = new EncodedReader(store);
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        return key.type().cast(decoded.computeIfAbsent(key.text(), text -> reader.get(key)));
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        return reader.scan(range, after);
    }

    @Override
    public <T> void put(Key<T> key, T value) {
        store.put(key.text(), Json.write(value));
        decoded.put(key.text(), value);
    }

    @Override
    public void delete(Key<?> key) {
        // Unlike delete(), this does not read the old value first.
        store.put(key.text(), null);
        decoded.remove(key.text());
    }
}
