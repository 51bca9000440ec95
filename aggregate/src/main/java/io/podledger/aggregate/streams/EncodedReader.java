package io.podledger.aggregate.streams;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.model.Recent;
import java.nio.ByteBuffer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;

/** Reads typed entries from a Streams store. */
final class EncodedReader implements StoreReader {
    /** Every sample reads its cluster's entry, which is large and seldom changes. */
    private static final Recent<ByteBuffer, ClusterEntry> CLUSTERS =
            new Recent<>(256, bytes -> Entries.decode("of a cluster", bytes.array(), ClusterEntry.class));

    private final ReadOnlyKeyValueStore<String, byte[]> store;

    EncodedReader(ReadOnlyKeyValueStore<String, byte[]> store) {
        this.store = store;
    }

    @Override
    public <T> @Nullable T get(Key<T> key) {
        byte[] bytes = store.get(key.text());
        if (bytes == null) {
            return null;
        }
        return key.type() == ClusterEntry.class
                ? key.type().cast(CLUSTERS.get(ByteBuffer.wrap(bytes)))
                : Entries.decode(key.text(), bytes, key.type());
    }

    @Override
    public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
        KeyValueIterator<String, byte[]> entries = store.range(range.start(after), range.end());
        // A query's iterator takes its snapshot only when it is first asked for something.
        var unused = entries.hasNext();
        return Cursor.over(
                entries,
                entry -> new Row<>(
                        entry.key.substring(range.prefix().length()),
                        Entries.decode(entry.key, entry.value, range.type())),
                entries::close);
    }
}
