package io.podledger.e2e.frozen;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.codec.Codec;
import java.util.Base64;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A store of bytes, as Streams has it. */
final class EncodedStore implements Store {
    private final NavigableMap<String, byte[]> entries = new TreeMap<>();

    /** One record of a changelog, with its value in Base64. */
    void restore(String key, String value) {
        entries.compute(
                key, (same, old) -> value == null ? null : Base64.getDecoder().decode(value));
    }

    @Override
    public <T> T get(Key<T> key) {
        return entries.containsKey(key.text()) ? Codec.decode(entries.get(key.text()), key.type()) : null;
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, String after) {
        return Cursor.over(
                entries.subMap(range.start(after), range.end()).entrySet().iterator(),
                entry -> new Row<>(
                        entry.getKey().substring(range.prefix().length()),
                        Codec.decode(entry.getValue(), range.type())),
                () -> {});
    }

    @Override
    public <T> void put(Key<T> key, T value) {
        entries.put(key.text(), Codec.encode(value, key.type()));
    }

    @Override
    public void delete(Key<?> key) {
        entries.remove(key.text());
    }
}
