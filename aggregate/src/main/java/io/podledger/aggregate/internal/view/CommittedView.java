package io.podledger.aggregate.internal.view;

import io.podledger.aggregate.internal.sync.Doubts;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Tally;
import io.podledger.aggregate.measure.PollEntry;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreReader;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A partition's last committed clusters and polls, and the namespaces that are in its working set. One thread writes, and
 * any may read. An entry leaves when a transaction writes its key and returns when that has committed, so the view is
 * never ahead of the store or behind it.
 */
public final class CommittedView {
    private static final Set<Class<?>> KEPT =
            Set.of(ClusterEntry.class, Tally.class, Doubts.class, NamespaceEntry.class, PollEntry.class);

    private final Map<String, Object> committed = new ConcurrentHashMap<>();
    private final Map<String, Object> uncommitted = new HashMap<>();

    public void written(Key<?> key, @Nullable Object value) {
        if (KEPT.contains(key.type())) {
            committed.remove(key.text());
            uncommitted.compute(key.text(), (text, earlier) -> value);
        }
    }

    public void committed() {
        committed.putAll(uncommitted);
        uncommitted.clear();
    }

    /** What it lacks is read from the store. */
    public StoreReader over(StoreReader store) {
        return new StoreReader() {
            @Override
            public <T> @Nullable T get(Key<T> key) {
                Object value = committed.get(key.text());
                return value == null ? store.get(key) : key.type().cast(value);
            }

            @Override
            public <T> Cursor<T> scan(Range<T> range, @Nullable String after) {
                return store.scan(range, after);
            }
        };
    }
}
