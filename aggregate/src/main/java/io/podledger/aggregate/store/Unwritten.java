package io.podledger.aggregate.store;

/** A row that waits for the commit. */
record Unwritten<T>(Key<T> key, WorkingRow<T> row) {
    void writeTo(Store store, Outputs outputs) {
        row.writeTo(store, key, outputs);
    }
}
