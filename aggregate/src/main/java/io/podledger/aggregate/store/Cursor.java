package io.podledger.aggregate.store;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Rows in key order, as they stood when the cursor was opened. */
public interface Cursor<T> extends Iterator<Row<T>>, AutoCloseable {
    @Override
    void close();

    default List<Row<T>> take(int limit) {
        return take(limit, value -> true);
    }

    default List<Row<T>> take(int limit, Predicate<T> wanted) {
        var rows = new ArrayList<Row<T>>();
        while (rows.size() < limit && hasNext()) {
            Row<T> row = next();
            if (wanted.test(row.value())) {
                rows.add(row);
            }
        }
        return rows;
    }

    static <E, T> Cursor<T> over(Iterator<E> entries, Function<E, Row<T>> toRow, Runnable onClose) {
        return new Cursor<>() {
            @Override
            public boolean hasNext() {
                return entries.hasNext();
            }

            @Override
            public Row<T> next() {
                return toRow.apply(entries.next());
            }

            @Override
            public void close() {
                onClose.run();
            }
        };
    }
}
