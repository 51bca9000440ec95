package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreReader;
import java.util.function.Supplier;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** Reads a running task's store for one query. Streams takes locks to find a store, and most queries need only the view. */
final class ViewReader implements StoreReader {
    private final CommittedView view;
    private final Supplier<ReadOnlyKeyValueStore<String, byte[]>> find;
    private @Nullable ReadOnlyKeyValueStore<String, byte[]> found;

    ViewReader(CommittedView view, Supplier<ReadOnlyKeyValueStore<String, byte[]>> find) {
        this.view = view;
        this.find = find;
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        return CommittedView.keeps(key)
                ? view.get(key, text -> store().get(text))
                : new EncodedReader(store()).get(key);
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        return new EncodedReader(store()).scan(range, after);
    }

    private ReadOnlyKeyValueStore<String, byte[]> store() {
        if (found == null) {
            found = find.get();
        }
        return found;
    }
}
