package io.podledger.aggregate.sync;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.WorkingRow;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.model.Instants;
import io.podledger.model.Position;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How far a cluster has come on this partition: its clock, and the counts that nearly every event changes. */
public final class ClusterProgress extends WorkingRow<ProgressEntry> {
    public final KindCounts objects;
    public long unreadable;
    public long inferredDeletions;
    public long waitingCompletions;

    /** How many objects the open list of each kind has brought. */
    final KindCounts listed;

    /** No timer is due before these. */
    final Map<Timer.Queue, Instant> nextTimers = new EnumMap<>(Timer.Queue.class);

    Instant clock;
    long offset;

    @Nullable
    Instant opened;

    private Instant horizon;
    private @Nullable Instant finalUntil;
    private final String cluster;

    private ClusterProgress(String cluster, ProgressEntry stored) {
        super(true);
        this.cluster = cluster;
        objects = new KindCounts(stored.objects());
        listed = new KindCounts(stored.listed());
        unreadable = stored.unreadable();
        inferredDeletions = stored.inferredDeletions();
        waitingCompletions = stored.waitingCompletions();
        nextTimers.putAll(stored.nextTimers());
        clock = stored.clock();
        offset = stored.offset();
        opened = stored.opened();
        horizon = stored.horizon();
        finalUntil = stored.finalUntil();
    }

    /** A cluster that is new here starts at that time. */
    public static ClusterProgress load(StoreReader store, String cluster, Instant start) {
        var none = new ProgressEntry(
                start.truncatedTo(ChronoUnit.MILLIS),
                0,
                null,
                Instant.EPOCH,
                Map.of(),
                Map.of(),
                Map.of(),
                0,
                0,
                0,
                null);
        return new ClusterProgress(cluster, requireNonNullElse(store.get(StoreKeys.progress(cluster)), none));
    }

    /** Of the time before, the books say nothing. */
    public Instant knownSince() {
        return Instants.later(horizon, requireNonNullElse(opened, clock));
    }

    /** The watermark: nothing that is said of the time before it will change. */
    public Instant finalUntil() {
        return requireNonNullElse(finalUntil, Instant.EPOCH);
    }

    /** It goes back only with the clock. */
    public void finalizeBefore(Instant time) {
        finalUntil = Instants.later(finalUntil(), time);
    }

    public ControlRecord.Watermark watermark(int partition) {
        return new ControlRecord.Watermark(cluster, clock, finalUntil(), horizon, new Position(partition, offset));
    }

    void setBackTo(Instant time) {
        clock = time;
        finalUntil = Instants.earlier(finalUntil(), time);
        horizon = Instants.earlier(horizon, time);
        opened = opened == null ? null : Instants.earlier(opened, time);
    }

    /** The horizon never goes back, even if the retention is raised. */
    void expiredBefore(Instant time) {
        horizon = time.isAfter(horizon) ? time : horizon;
    }

    @Override
    protected Key<ProgressEntry> key() {
        return StoreKeys.progress(cluster);
    }

    @Override
    protected ProgressEntry entry() {
        return new ProgressEntry(
                clock,
                offset,
                opened,
                horizon,
                new TreeMap<>(nextTimers),
                objects.toMap(),
                listed.toMap(),
                waitingCompletions,
                unreadable,
                inferredDeletions,
                finalUntil);
    }
}
