package io.podledger.model;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was last worked out for a key, in a fixed number of slots. The pods of one application repeat nearly
 * everything, so this saves both the work and the copies. Keys and values must be immutable: threads share it unlocked.
 */
public final class Recent<K, V> {
    private record Slot<K, V>(int hash, K key, V value) {}

    private final @Nullable Slot<K, V>[] slots;
    private final Function<K, V> make;

    /** The size is a power of two. */
    @SuppressWarnings("unchecked") // Java has no generic arrays.
    public Recent(int size, Function<K, V> make) {
        this.slots = (Slot<K, V>[]) new Slot<?, ?>[size];
        this.make = make;
    }

    public V get(K key) {
        int hash = key.hashCode();
        int index = (hash ^ (hash >>> 16)) & (slots.length - 1);
        Slot<K, V> slot = slots[index];
        if (slot == null || slot.hash != hash || !slot.key.equals(key)) {
            slot = new Slot<>(hash, key, make.apply(key));
            slots[index] = slot;
        }
        return slot.value;
    }
}
