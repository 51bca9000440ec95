package io.podledger.aggregate.internal.sync;

import io.podledger.model.Instants;
import io.podledger.aggregate.ledger.Keeping;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.commit.Commit;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Stamp;
import io.podledger.aggregate.ledger.Watch;
import io.podledger.aggregate.store.Key;
import io.podledger.model.GroupKind;
import io.podledger.model.Position;
import io.podledger.model.Topic;
import io.podledger.model.event.Source;
import io.podledger.model.internal.Correction;
import io.podledger.model.output.Rejection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One cluster on one partition: who publishes it, how its watches stand, and where the event in hand is. */
public final class ClusterState {
    public final String name;
    public final Commit commit;
    public final Keeping keeping;
    public final Progress progress;
    public final Timers timers;
    public final Gaps gaps;
    public final Recounts recounts;

    
    private Doubts doubts;
    private long sequence;

    private ClusterEntry entry;
    private boolean entryChanged;
    private boolean sweeping;
    private Position position = new Position(0, 0);
    private Instant before;

    /** A cluster that is new here starts at that time. */
    public ClusterState(
            String name,
            ClusterEntry entry,
            Instant start,
            Commit commit,
            Keeping keeping) {
        this.name = name;
        this.commit = commit;
        this.keeping = keeping;
        this.entry = entry;
        this.progress = Progress.load(commit, name, start);
        this.timers = new Timers(name, commit, progress, keeping);
        this.before = progress.clock;
        this.sweeping = isSweeping(entry);
        
        this.gaps = new Gaps(this);
        this.recounts = new Recounts(this);
        this.doubts = requireNonNullElse(commit.get(StoreKeys.warnings(name)), Doubts.NONE);
        // Every query reads it, and only what is written gets into the view.
        commit.put(StoreKeys.warnings(name), doubts);
    }

    public void begin(Position event, long eventsSequence) {
        sequence = eventsSequence;
        position = event;
        before = progress.clock;
        progress.offset = event.offset();
    }

    public void end() {
        progress.expiredBefore(now().minus(keeping.retention()));
        commit.changed(progress);
        if (entryChanged) {
            commit.put(StoreKeys.clusters().key(name), entry);
            entryChanged = false;
        }
    }

    public Position position() {
        return position;
    }

    /** The event's offset, or what stands for that in a log that has been moved: it never goes back. */
    public long sequence() {
        return sequence;
    }

    /** The ledger's clock. It goes back only to undo a leap that was a mistake. */
    public Instant now() {
        return progress.clock;
    }

    /** The clock before this event. */
    Instant before() {
        return before;
    }

    public void advanceTo(Instant time) {
        if (time.isAfter(progress.clock)) {
            progress.clock = time.truncatedTo(ChronoUnit.MILLIS);
        }
    }

    void setBackTo(Instant time) {
        progress.setBackTo(time);
        before = time;
        gaps.cutOffTheFuture();
        entry.watches().forEach((kind, watch) -> {
            if (watch.blindSince() != null) {
                set(kind, watch.withBlindSince(Instants.earlier(watch.blindSince(), time)));
            }
        });
    }

    public Stamp stamp() {
        return new Stamp(now(), position, isSynced());
    }

    public ClusterEntry entry() {
        return entry;
    }

    /** Whether this event has changed the entry. */
    boolean hasChanged() {
        return entryChanged;
    }

    /** Whether its events have the facts that 0.1.0 lacked. Without them the records stay as 0.1.0 made them. */
    public boolean isDetailed() {
        return entry.source().keepLabels() != null;
    }

    public boolean isSynced() {
        return entry.phase() != ClusterEntry.Phase.UNSYNCED;
    }

    boolean isSweeping() {
        return sweeping;
    }

    public Watch watch(GroupKind kind) {
        return entry.watches().getOrDefault(kind, Watch.NEW);
    }

    public void enter(ClusterEntry.Phase phase, @Nullable String announced) {
        set(new ClusterEntry(
                entry.epoch(), entry.source(), phase, announced, entry.watches(), entry.clockSkewSeconds()));
    }

    void set(GroupKind kind, Watch watch) {
        if (!watch.equals(entry.watches().get(kind))) {
            var watches = new TreeMap<>(entry.watches());
            watches.put(kind, watch);
            set(new ClusterEntry(
                    entry.epoch(),
                    entry.source(),
                    entry.phase(),
                    entry.announced(),
                    watches,
                    entry.clockSkewSeconds()));
        }
    }

    void handOver(long epoch, Source source) {
        set(new ClusterEntry(
                epoch, source, entry.phase(), entry.announced(), entry.watches(), entry.clockSkewSeconds()));
    }

    void setClockSkew(@Nullable Long seconds) {
        set(new ClusterEntry(
                entry.epoch(), entry.source(), entry.phase(), entry.announced(), entry.watches(), seconds));
    }

    public void reject(Rejection rejection) {
        commit.announce(Topic.REJECTED, name + "/" + requireNonNullElse(rejection.namespace(), ""), rejection);
    }

    Doubts doubts() {
        return doubts;
    }

    public boolean hasUnread() {
        return doubts.unreadSince() != null;
    }

    public void noteUnread() {
        setUnreadSince(requireNonNullElse(doubts.unreadSince(), now()));
    }

    void setUnreadSince(@Nullable Instant since) {
        set(new Doubts(since, doubts.clockBehindSeconds(), doubts.lastCorrection()));
    }

    void setClockBehind(@Nullable Long seconds) {
        if (!Objects.equals(seconds, doubts.clockBehindSeconds())) {
            set(new Doubts(doubts.unreadSince(), seconds, doubts.lastCorrection()));
        }
    }

    public void announce(Correction correction) {
        Key<Correction> key = StoreKeys.corrections(name)
                .key(StoreKeys.latestFirst(correction.at()) + "/" + correction.cause() + "/"
                        + requireNonNullElse(correction.namespace(), "") + "/" + sequence);
        commit.put(key, correction);
        timers.expireLater(key);
        set(new Doubts(doubts.unreadSince(), doubts.clockBehindSeconds(), correction));
        commit.corrected(name, correction);
    }

    private void set(Doubts changed) {
        doubts = changed;
        commit.put(StoreKeys.warnings(name), changed);
    }

    private void set(ClusterEntry changed) {
        entryChanged |= !changed.equals(entry);
        entry = changed;
        sweeping = isSweeping(changed);
    }

    private static boolean isSweeping(ClusterEntry entry) {
        return entry.watches().values().stream().anyMatch(watch -> watch.sweep() != null);
    }
}
