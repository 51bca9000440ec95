package io.podledger.aggregate.streams;

import io.podledger.aggregate.advice.NamespaceUse;
import io.podledger.aggregate.advice.PollEntry;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what queries have read of one store's clusters and namespaces, and that it had none. One thread writes, and
 * any may read. A key that a transaction has written is read from the store until that shows the new value, so the view
 * is never ahead of the store or behind it.
 */
public final class CommittedView {
    /** Every question reads these. */
    private static final Set<Class<?>> KEPT_DECODED =
            Set.of(ClusterEntry.class, ProgressEntry.class, ClusterWarnings.class, PollEntry.class);

    /** These are many, and would take several times the room. */
    private static final Set<Class<?>> KEPT_ENCODED = Set.of(NamespaceEntry.class, NamespaceUse.class);

    /** For the key, and its place in the map. */
    private static final int OVERHEAD_BYTES = 192;

    /** Compared by identity, so that a reader replaces only the slot that it found before it read the store. */
    private static final class Slot {
        enum State {
            BEING_READ,
            WRITTEN,
            COMMITTED
        }

        final State state;
        final byte @Nullable [] encoded;
        final @Nullable Object decoded;

        Slot(State state, byte @Nullable [] encoded, @Nullable Object decoded) {
            this.state = state;
            this.encoded = encoded;
            this.decoded = decoded;
        }

        int bytes() {
            return state != State.COMMITTED ? 0 : OVERHEAD_BYTES + (encoded == null ? 0 : encoded.length);
        }
    }

    private final Map<String, Slot> slots = new ConcurrentHashMap<>();
    private final List<String> uncommitted = new ArrayList<>();
    private final AtomicLong bytes = new AtomicLong();
    private final LongSupplier budget;

    /** The budget is in bytes of heap, and may change. */
    public CommittedView(LongSupplier budget) {
        this.budget = budget;
    }

    public static boolean keeps(Key<?> key) {
        return KEPT_DECODED.contains(key.type()) || KEPT_ENCODED.contains(key.type());
    }

    /** Before the store is given it. A null value deletes the key. */
    public void written(Key<?> key, byte @Nullable [] value) {
        if (keeps(key)) {
            Slot earlier = slots.put(key.text(), new Slot(Slot.State.WRITTEN, value, null));
            bytes.addAndGet(earlier == null ? 0 : -earlier.bytes());
            uncommitted.add(key.text());
        }
    }

    /** The store has committed all that was written. This may be told late. */
    public void committed() {
        uncommitted.forEach(
                key -> slots.computeIfPresent(key, (same, slot) -> slot.state == Slot.State.WRITTEN ? null : slot));
        uncommitted.clear();
    }

    /** For a key that it {@link #keeps}. The function reads what the store has committed. */
    public <T> @Nullable T get(Key<T> key, Function<String, byte @Nullable []> store) {
        Slot found = slots.computeIfAbsent(key.text(), text -> new Slot(Slot.State.BEING_READ, null, null));
        if (found.state == Slot.State.COMMITTED) {
            return found.decoded == null
                    ? decode(key, found.encoded)
                    : key.type().cast(found.decoded);
        }
        try {
            byte[] stored = store.apply(key.text());
            T value = decode(key, stored);
            if (found.state == Slot.State.BEING_READ || Arrays.equals(stored, found.encoded)) {
                keep(
                        key,
                        found,
                        new Slot(Slot.State.COMMITTED, stored, KEPT_DECODED.contains(key.type()) ? value : null));
            }
            return value;
        } finally {
            if (found.state == Slot.State.BEING_READ) {
                slots.remove(key.text(), found);
            }
        }
    }

    /** Over its budget it begins again: a look-up in the store is too cheap to be worth ranking the keys. */
    private void keep(Key<?> key, Slot found, Slot read) {
        if (slots.replace(key.text(), found, read) && bytes.addAndGet(read.bytes()) > budget.getAsLong()) {
            slots.forEach((text, slot) -> {
                if (slot.state == Slot.State.COMMITTED && slots.remove(text, slot)) {
                    bytes.addAndGet(-slot.bytes());
                }
            });
        }
    }

    private static <T> @Nullable T decode(Key<T> key, byte @Nullable [] value) {
        return value == null ? null : Entries.decode(key.text(), value, key.type());
    }
}
