package io.podledger.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was last worked out for a key, in a fixed number of slots. The pods of one application repeat nearly
 * everything, so this saves both the work and the copies. Keys and values must be immutable: threads share it unlocked.
 */
public final class Recent<K, V> {
    private record Slot<K, V>(K key, V value) {}

    private final List<@Nullable Slot<K, V>> slots;
    private final Function<K, V> make;

    public Recent(int size, Function<K, V> make) {
        this.slots = new ArrayList<>(Collections.nCopies(size, null));
        this.make = make;
    }

    public V get(K key) {
        int hash = key.hashCode();
        int index = Math.floorMod(hash ^ (hash >>> 16), slots.size());
        Slot<K, V> slot = slots.get(index);
        if (slot == null || !slot.key.equals(key)) {
            slot = new Slot<>(key, make.apply(key));
            slots.set(index, slot);
        }
        return slot.value;
    }
}
