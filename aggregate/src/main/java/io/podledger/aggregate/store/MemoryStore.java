package io.podledger.aggregate.store;

import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** For a fold that needs no Kafka. One thread at a time, and no writes while a cursor is open. */
public final class MemoryStore implements Store {
    private final NavigableMap<String, Object> entries = new TreeMap<>();

    /** By key, in order. */
    public Map<String, Object> entries() {
        return Collections.unmodifiableMap(entries);
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        return key.type().cast(entries.get(key.text()));
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        return Cursor.over(
                entries.subMap(range.start(after), range.end()).entrySet().iterator(),
                entry -> new Row<>(
                        entry.getKey().substring(range.prefix().length()),
                        range.type().cast(entry.getValue())),
                () -> {});
    }

    @Override
    public <T> void put(Key<T> key, T value) {
        entries.put(key.text(), value);
    }

    @Override
    public void delete(Key<?> key) {
        entries.remove(key.text());
    }
}
