package io.podledger.aggregate.store;

import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A store's rows, with those that wait for the commit in their place. Nothing may change while it is open. */
final class OverlaidCursor<T> implements Cursor<T> {
    private final Range<T> range;
    private final Cursor<T> stored;
    private final Map<String, ? extends Unwritten<?>> changed;
    private final Iterator<? extends Unwritten<?>> changedInOrder;
    private @Nullable Row<T> nextStored;
    private @Nullable Row<T> nextChanged;

    /** The changes are by key, and all within the range. */
    OverlaidCursor(Range<T> range, Cursor<T> stored, NavigableMap<String, Unwritten<?>> changed) {
        this.range = range;
        this.stored = stored;
        this.changed = changed;
        this.changedInOrder = changed.values().iterator();
    }

    @Override
    public boolean hasNext() {
        while (nextStored == null && stored.hasNext()) {
            Row<T> row = stored.next();
            nextStored = changed.containsKey(range.prefix() + row.name()) ? null : row;
        }
        while (nextChanged == null && changedInOrder.hasNext()) {
            Unwritten<?> row = changedInOrder.next();
            T entry = range.type().cast(row.row().entry());
            nextChanged = entry == null
                    ? null
                    : new Row<>(row.key().text().substring(range.prefix().length()), entry);
        }
        return nextStored != null || nextChanged != null;
    }

    @Override
    public Row<T> next() {
        Row<T> first = hasNext() ? nextStored : null;
        if (nextChanged != null && (first == null || nextChanged.name().compareTo(first.name()) < 0)) {
            first = nextChanged;
            nextChanged = null;
        } else {
            nextStored = null;
        }
        if (first == null) {
            throw new NoSuchElementException();
        }
        return first;
    }

    @Override
    public void close() {
        stored.close();
    }
}
