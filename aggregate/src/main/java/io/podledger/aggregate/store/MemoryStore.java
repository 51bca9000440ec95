package io.podledger.aggregate.store;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.codec.Codec;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For a fold that needs no Kafka. One thread at a time, and no writes while a cursor is open. */
public final class MemoryStore implements Store {
    /** An encoded value, which takes far less heap than its objects would. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Entry(byte[] bytes, Class<?> type) {}

    private final Map<String, Entry> entries = new HashMap<>();

    /** The keys in order, by their first letter. Keeping order is dear, so it begins when a family is first scanned. */
    private final Map<Character, NavigableSet<String>> ordered = new HashMap<>();

    public Map<String, Entry> entries() {
        return Collections.unmodifiableMap(entries);
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Entry entry = entries.get(key.text());
        return entry == null ? null : Codec.decode(entry.bytes, key.type());
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        NavigableSet<String> family = ordered.computeIfAbsent(
                range.prefix().charAt(0),
                letter -> entries.keySet().stream()
                        .filter(key -> key.charAt(0) == letter)
                        .collect(Collectors.toCollection(TreeSet::new)));
        return Cursor.over(
                family.subSet(range.start(after), range.end()).iterator(),
                key -> new Row<>(
                        key.substring(range.prefix().length()),
                        Codec.decode(requireNonNull(entries.get(key)).bytes, range.type())),
                () -> {});
    }

    @Override
    public void putEncoded(Key<?> key, byte @Nullable [] value) {
        Entry earlier =
                value == null ? entries.remove(key.text()) : entries.put(key.text(), new Entry(value, key.type()));
        NavigableSet<String> family = (earlier == null) == (value == null)
                ? null
                : ordered.get(key.text().charAt(0));
        if (family != null && value == null) {
            family.remove(key.text());
        } else if (family != null) {
            family.add(key.text());
        }
    }
}
