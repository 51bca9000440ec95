package io.podledger.aggregate.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.WorkingSet;
import io.podledger.aggregate.internal.commit.Commit;
import io.podledger.aggregate.internal.commit.Storage;
import io.podledger.aggregate.internal.commit.StoreHeader;
import io.podledger.aggregate.internal.projection.Projection;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.internal.sync.Fencing;
import io.podledger.aggregate.internal.sync.Retention;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.ledger.Outputs;
import io.podledger.aggregate.ledger.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.output.Rejection;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The books of one partition. The Streams processor and every offline fold drive this same class, so they cannot
 * disagree. Nothing is certain to be stored or published until {@link #commit}.
 */
public final class Engine {
    /** The heap for one process's working sets. */
    public static final long CACHE_BYTES = 32 << 20;

    /** Changes that wait take room too, also if commits are far apart. */
    private static final int MOST_UNWRITTEN = 20_000;

    /**
     * What to compute and keep.
     *
     * @param teamLabel takes the place of the label that the log names
     * @param moreProjections beside those that the API reads
     */
    public record Settings(
            Retention retention, @Nullable String teamLabel, List<Function<ClusterBook, Projection>> moreProjections) {
        public static Settings of(Keeping keeping) {
            return new Settings(Retention.of(keeping), keeping.teamLabel(), List.of());
        }
    }

    private final Shard shard;
    private final Settings settings;
    private final Commit commit;
    private final WorkingSet workingSet;
    private final Map<String, ClusterFold> clusters = new HashMap<>();

    /** Throws a Failure for a store that a newer release has laid out. */
    public Engine(Storage storage, Shard shard, Settings settings, Outputs outputs, LongSupplier cacheBytes) {
        this.shard = shard;
        this.settings = settings;
        this.commit = new Commit(storage, outputs);
        this.workingSet = new WorkingSet(storage, cacheBytes);
    }

    /** For a fold in memory. */
    public Engine(Store store, Shard shard, Keeping keeping, Outputs outputs) {
        this(Storage.of(store), shard, Settings.of(keeping), outputs, () -> CACHE_BYTES);
    }

    /** Applies a record of the {@code events} topic, or rejects it. Returns the event if it counted. */
    public Optional<Event> apply(byte @Nullable [] key, byte @Nullable [] value, long offset) {
        Event event;
        try {
            event = EventCodec.decode(value);
        } catch (ProblemException e) {
            reject(null, e.problem(), offset);
            return Optional.empty();
        }
        if (Arrays.equals(key, event.key().getBytes(UTF_8))) {
            return apply(event, offset) ? Optional.of(event) : Optional.empty();
        }
        reject(event, new Problem("key", "is not the <cluster>/<namespace> of the value"), offset);
        return Optional.empty();
    }

    /** Returns whether it counted. */
    public boolean apply(Event event, long offset) {
        if (!(event instanceof Event.Fenced fenced)) {
            return false;
        }
        ClusterFold fold = clusters.get(event.cluster());
        ClusterEntry known = fold == null ? commit.get(Keys.CLUSTERS.key(event.cluster())) : fold.cluster.entry();
        Problem refusal = Fencing.refusal(fenced, known, shard);
        if (refusal != null) {
            reject(event, refusal, offset);
            return false;
        } else if (!Fencing.admits(fenced, known)) {
            return false;
        }
        (fold == null ? open(fenced, known) : fold).apply(fenced, position(offset));
        makeRoom();
        return true;
    }

    /** The store as it would be after a commit. */
    public StoreReader store() {
        return commit;
    }

    public void commit() {
        commit.write();
        workingSet.trim();
    }

    private ClusterFold open(Event.Fenced event, @Nullable ClusterEntry known) {
        if (clusters.isEmpty()) {
            StoreHeader header = StoreHeader.of(commit).continued();
            if (!header.equals(commit.get(StoreHeader.key()))) {
                commit.put(StoreHeader.key(), header);
            }
        }
        ClusterEntry entry = known;
        if (entry == null) {
            entry = new ClusterEntry(
                    event.epoch(), ((Event.Marker) event).source(), ClusterEntry.Phase.UNSYNCED, null, Map.of(), null);
            commit.put(Keys.CLUSTERS.key(event.cluster()), entry);
        }
        var cluster = new ClusterState(event.cluster(), entry, event.observedAt(), commit, settings.retention());
        var fold = new ClusterFold(cluster, workingSet, settings);
        clusters.put(event.cluster(), fold);
        return fold;
    }

    private void reject(@Nullable Event event, Problem problem, long offset) {
        Rejection rejection = event instanceof Event.Seen seen
                ? Rejection.ofObject(seen.cluster(), seen.object(), problem, position(offset))
                : Rejection.ofRecord(event == null ? null : event.cluster(), problem, position(offset));
        commit.announce(Topic.REJECTED, event == null ? "/" : event.key(), rejection);
        makeRoom();
    }

    /** Writing early is safe: it is all within the same transaction. */
    private void makeRoom() {
        if (commit.size() > MOST_UNWRITTEN || workingSet.isSwollen()) {
            commit();
        }
    }

    private Position position(long offset) {
        return new Position(shard.partition(), offset);
    }
}
