package io.podledger.aggregate.store;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One partition's state. */
public interface StoreReader {
    <T> @Nullable T get(Key<T> key);

    /** From the first row, or from the one after the row with that name. */
    <T> Cursor<T> scan(Range<T> range, @Nullable String after);

    default <T> List<Row<T>> rows(Range<T> range, @Nullable String after, int limit) {
        return rows(range, after, limit, value -> true);
    }

    default <T> List<Row<T>> rows(Range<T> range, @Nullable String after, int limit, Predicate<T> wanted) {
        try (Cursor<T> cursor = scan(range, after)) {
            return cursor.take(limit, wanted);
        }
    }

    default <T> List<Row<T>> rows(Range<T> range) {
        return rows(range, null, Integer.MAX_VALUE);
    }
}
