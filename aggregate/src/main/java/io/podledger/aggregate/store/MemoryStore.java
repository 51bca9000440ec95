package io.podledger.aggregate.store;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** For a fold that needs no Kafka. One thread at a time, and no writes while a cursor is open. */
public final class MemoryStore implements Store {
    /** A value, and the type that it is stored as. */
    public record Entry(Object value, Class<?> type) {}

    private final Map<String, Entry> entries = new HashMap<>();

    /** The keys in order, by their first letter. Keeping order is dear, so it begins when a family is first scanned. */
    private final Map<Character, NavigableSet<String>> ordered = new HashMap<>();

    public Map<String, Entry> entries() {
        return Collections.unmodifiableMap(entries);
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        Entry entry = entries.get(key.text());
        return entry == null ? null : key.type().cast(entry.value);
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
                        range.type().cast(requireNonNull(entries.get(key)).value)),
                () -> {});
    }

    @Override
    public <T> void put(Key<T> key, T value) {
        NavigableSet<String> family = entries.put(key.text(), new Entry(value, key.type())) == null
                ? ordered.get(key.text().charAt(0))
                : null;
        if (family != null) {
            family.add(key.text());
        }
    }

    @Override
    public void delete(Key<?> key) {
        NavigableSet<String> family = entries.remove(key.text()) == null
                ? null
                : ordered.get(key.text().charAt(0));
        if (family != null) {
            family.remove(key.text());
        }
    }
}
