package io.podledger.aggregate.replay;

import io.podledger.aggregate.internal.commit.Storage;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.codec.Codec;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A partition's entries in memory, encoded, which takes far less heap than objects would. */
final class PackedStorage implements Storage {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Packed(byte[] bytes, Class<?> type) {}

    private final MemoryStore packed = new MemoryStore();

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Packed entry = packed.get(new Key<>(key.text(), Packed.class));
        return entry == null ? null : Codec.decode(entry.bytes, key.type());
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        Cursor<Packed> rows = packed.scan(new Range<>(range.prefix(), Packed.class), after);
        return Cursor.over(
                rows, row -> new Row<>(row.name(), Codec.decode(row.value().bytes, range.type())), rows::close);
    }

    @Override
    public void writeEncoded(Key<?> key, byte @Nullable [] value) {
        if (value == null) {
            packed.delete(key);
        } else {
            packed.put(new Key<>(key.text(), Packed.class), new Packed(value, key.type()));
        }
    }

    Map<String, Packed> entries() {
        return packed.entries().entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, entry ->
                (Packed) entry.getValue().value()));
    }
}
