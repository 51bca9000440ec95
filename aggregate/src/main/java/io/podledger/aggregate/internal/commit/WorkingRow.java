package io.podledger.aggregate.internal.commit;

import io.podledger.aggregate.ledger.Outputs;
import io.podledger.aggregate.store.Key;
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

    /** The storage now has that entry. This is the time to publish its record, and to let go of what is not needed. */
    protected void written(@Nullable T entry, int bytes, Outputs outputs) {}

    /** Returns whether it already was. */
    final boolean markUnwritten() {
        boolean was = unwritten;
        unwritten = true;
        return was;
    }

    final boolean mayBeStored() {
        return stored;
    }

    final void writeTo(Storage storage, Key<T> key, Outputs outputs) {
        T entry = entry();
        int bytes = entry != null || stored ? storage.write(key, entry) : 0;
        stored = entry != null;
        unwritten = false;
        written(entry, bytes, outputs);
    }
}
