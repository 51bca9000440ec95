package io.podledger.aggregate.query;

import io.podledger.aggregate.store.Row;
import java.util.List;

/** One partition's part of a list, in order. */
record Rows<T>(List<Row<T>> rows, Freshness freshness) {}
