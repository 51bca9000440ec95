package io.podledger.aggregate.live;

import io.podledger.aggregate.store.WorkingRow;

/** A row that is kept with its namespace's state, and leaves the working set with it. */
public abstract class NamespaceRow<T> extends WorkingRow<T> {
    /** Names a row among its namespace's. It must have a value's {@code equals}. */
    public interface Id<R extends NamespaceRow<?>> {
        /** The row as it is stored, or a new one. */
        R load(NamespaceState namespace);
    }

    /** A decoded entry takes about so many times its encoded size. */
    static final int DECODED = 3;

    /** What a row costs beside its entry: itself, its id and its place in the map. */
    static final int OVERHEAD_BYTES = 280;

    protected final NamespaceState namespace;
    private int bytes = OVERHEAD_BYTES;

    protected NamespaceRow(NamespaceState namespace, boolean stored) {
        super(stored);
        this.namespace = namespace;
    }

    public final NamespaceState namespace() {
        return namespace;
    }

    protected abstract Id<?> id();

    /** Has the next commit write it. */
    protected final void changed() {
        namespace.cluster.commit.changed(this);
    }

    /** Whether it is worth its room once it is written. */
    protected boolean isWorthKeeping() {
        return true;
    }

    /** How much of the heap it keeps, beside the overhead. */
    int retained(int encodedBytes) {
        return DECODED * encodedBytes;
    }

    @Override
    protected void written(int encodedBytes) {
        int before = bytes;
        boolean kept = exists() && isWorthKeeping();
        bytes = kept ? OVERHEAD_BYTES + retained(encodedBytes) : 0;
        namespace.grow(bytes - before);
        if (!kept) {
            namespace.forget(id());
        }
    }
}
