package io.podledger.aggregate.store.entry;

import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a cluster's state that nearly every event changes. It is kept apart so that it stays small.
 *
 * @param opened when the first sync closed: the records begin here
 * @param horizon the history before this has expired
 * @param nextTimers no timer is due before these
 * @param objects how many are stored, by kind
 * @param listed how many the open list has brought, by kind
 * @param finalUntil the watermark; absent until it first moves
 */
@Stored("""
        clock offset opened horizon nextTimers objects listed waitingCompletions unreadable inferredDeletions
        finalUntil""")
public record ProgressEntry(
        Instant clock,
        long offset,
        @Nullable Instant opened,
        Instant horizon,
        Map<Timer.Queue, Instant> nextTimers,
        Map<GroupKind, Long> objects,
        Map<GroupKind, Long> listed,
        long waitingCompletions,
        long unreadable,
        long inferredDeletions,
        @Nullable Instant finalUntil) {}
