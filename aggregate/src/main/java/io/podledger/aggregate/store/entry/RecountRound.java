package io.podledger.aggregate.store.entry;

import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far the recount of a cluster's namespaces has come.
 *
 * @param lists the last whole list of each kind
 * @param soundSince the last round that finished began then, so all sums were right at some time after it
 * @param begun when the round that is going on began
 * @param cursor the last namespace that it has recounted
 */
@Stored(value = "lists soundSince begun cursor -", retired = boolean.class)
public record RecountRound(
        Map<GroupKind, Watch.OpenList> lists,
        @Nullable Instant soundSince,
        @Nullable Instant begun,
        @Nullable String cursor) {}
