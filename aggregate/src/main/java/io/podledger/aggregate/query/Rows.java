package io.podledger.aggregate.query;

import io.podledger.aggregate.store.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition's part of a list, in order.
 *
 * @param matching how many it has on all pages, where they were counted
 */
public record Rows<T>(
        List<Row<T>> rows, Freshness freshness, @Nullable Long matching) {
    public Rows(List<Row<T>> rows, Freshness freshness) {
        this(rows, freshness, null);
    }
}
