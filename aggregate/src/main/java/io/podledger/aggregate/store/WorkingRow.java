package io.podledger.aggregate.store;

import org.jspecify.annotations.Nullable;

/** An entry of the store in a mutable form. However often it changes, it is encoded once for each commit. */
public abstract class WorkingRow<T> {
    private boolean unwritten;
    private boolean stored;

    /** A row that was never stored, and is gone again, needs no tombstone. */
    protected WorkingRow(boolean stored) {
        this.stored = stored;
    }

    protected abstract Key<T> key();

    /** An immutable copy, or null if the entry is gone. */
    protected abstract @Nullable T entry();

    /** Whether it has an entry. */
    protected boolean exists() {
        return true;
    }

    /** The time to let go of what is not needed. */
    protected void written(int bytes) {}

    /** Returns whether it already was. */
    final boolean markUnwritten() {
        boolean was = unwritten;
        unwritten = true;
        return was;
    }

    final boolean mayBeStored() {
        return stored;
    }

    /** Returns how many bytes it takes. This is also the time to publish its record. */
    protected int write(Store store, Key<T> key, Outputs outputs) {
        return store.put(key, entry());
    }

    final void writeTo(Store store, Key<T> key, Outputs outputs) {
        boolean exists = exists();
        int bytes = exists || stored ? write(store, key, outputs) : 0;
        stored = exists;
        unwritten = false;
        written(bytes);
    }
}
