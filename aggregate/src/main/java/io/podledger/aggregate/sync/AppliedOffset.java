package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.WorkingRow;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How far into the log the store has come. The consumer group's offsets say so too, but they can expire or be reset. */
public final class AppliedOffset extends WorkingRow<StoreHeader> {
    private final Commit commit;
    private final List<Integer> rules;
    private final Map<String, Instant> latest;
    private long applied;
    private long shift;

    /** Throws a Failure for a store that a newer release has laid out. */
    public AppliedOffset(Commit commit) {
        super(true);
        this.commit = commit;
        StoreHeader stored = Entries.header(commit);
        rules = Stream.concat(stored.rules().stream(), Stream.of(StoreHeader.RULES))
                .distinct()
                .toList();
        latest = new TreeMap<>(stored.latest());
        applied = stored.applied();
        shift = stored.shift();
    }

    public boolean hasPassed(long offset) {
        return offset <= applied;
    }

    /** Whether the store cannot have seen the event, whatever its offset. */
    public boolean predates(Event event) {
        return event.observedAt()
                .truncatedTo(ChronoUnit.MILLIS)
                .isAfter(latest.getOrDefault(event.cluster(), Instant.MIN));
    }

    /** The log has been copied to where offsets are lower, and goes on at this one. */
    public void moveTo(long offset) {
        shift += applied + 1 - offset;
    }

    public void pass(long offset) {
        applied = offset;
        commit.changed(this);
    }

    public void note(Event event) {
        if (predates(event)) {
            latest.put(event.cluster(), event.observedAt());
        }
    }

    public long sequenceOf(long offset) {
        return offset + shift;
    }

    @Override
    protected Key<StoreHeader> key() {
        return StoreKeys.header();
    }

    @Override
    protected StoreHeader entry() {
        return new StoreHeader(StoreHeader.SCHEMA, rules, applied, shift, new TreeMap<>(latest));
    }
}
