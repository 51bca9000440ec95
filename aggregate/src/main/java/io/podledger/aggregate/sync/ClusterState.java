package io.podledger.aggregate.sync;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ChangeStamp;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ClusterWarnings;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.Position;
import io.podledger.model.Topic;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import io.podledger.model.output.Rejection;
import io.podledger.model.span.ControlRecord;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One cluster on one partition: who publishes it, how its watches stand, and where the event in hand is. */
public final class ClusterState {
    public final String name;
    public final Commit commit;
    public final LedgerConfig config;
    public final ClusterProgress progress;
    public final Timers timers;
    public final Gaps gaps;
    public final Recounts recounts;

    /** What its coverage record says may have changed since it was last published. */
    public boolean coverageDue = true;

    private ClusterWarnings warnings;
    private long sequence;

    private ClusterEntry entry;
    private boolean entryChanged;
    private boolean sweeping;
    private Position position;
    private Instant before;

    /** A cluster that is new here starts at that time. */
    public ClusterState(
            String name, int partition, ClusterEntry entry, Instant start, Commit commit, LedgerConfig config) {
        this.name = name;
        this.commit = commit;
        this.config = config;
        this.entry = entry;
        this.progress = ClusterProgress.load(commit, name, start);
        this.timers = new Timers(name, commit, progress, config);
        this.before = progress.clock;
        this.position = new Position(partition, progress.offset);
        this.sweeping = isSweeping(entry);

        this.gaps = new Gaps(this);
        this.recounts = new Recounts(this);
        this.warnings = requireNonNullElse(commit.get(StoreKeys.warnings(name)), ClusterWarnings.NONE);
        // Every query reads it, and only what is written gets into the view.
        commit.put(StoreKeys.warnings(name), warnings);
    }

    public void begin(Position event, long eventsSequence) {
        sequence = eventsSequence;
        position = event;
        before = progress.clock;
        progress.offset = event.offset();
    }

    public void end() {
        progress.expiredBefore(now().minus(config.retention()));
        commit.changed(progress);
        if (entryChanged) {
            commit.put(StoreKeys.clusters().key(name), entry);
            entryChanged = false;
            coverageDue = true;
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

    public ChangeStamp stamp() {
        return new ChangeStamp(now(), position, isSynced());
    }

    public ClusterEntry entry() {
        return entry;
    }

    /** Whether this event has changed the entry. */
    boolean hasChanged() {
        return entryChanged;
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

    public ClusterWarnings warnings() {
        return warnings;
    }

    public boolean hasUnread() {
        return warnings.unreadSince() != null;
    }

    public void noteUnread() {
        setUnreadSince(requireNonNullElse(warnings.unreadSince(), now()));
    }

    void setUnreadSince(@Nullable Instant since) {
        set(new ClusterWarnings(since, warnings.clockBehindSeconds(), warnings.lastCorrection()));
    }

    void setClockBehind(@Nullable Long seconds) {
        if (!Objects.equals(seconds, warnings.clockBehindSeconds())) {
            set(new ClusterWarnings(warnings.unreadSince(), seconds, warnings.lastCorrection()));
        }
    }

    public void announce(Correction correction) {
        Key<Correction> key = StoreKeys.corrections(name)
                .key(StoreKeys.latestFirst(correction.at()) + "/" + correction.cause() + "/"
                        + requireNonNullElse(correction.namespace(), "") + "/" + sequence);
        commit.put(key, correction);
        timers.expireLater(key);
        set(new ClusterWarnings(warnings.unreadSince(), warnings.clockBehindSeconds(), correction));
        commit.publish(new ControlRecord.Corrected(name, correction));
        commit.corrected(name, correction);
    }

    private void set(ClusterWarnings changed) {
        warnings = changed;
        coverageDue = true;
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
