package io.podledger.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.live.WorkingSet;
import io.podledger.aggregate.spans.Spans;
import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.sync.AppliedOffset;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.aggregate.sync.Fencing;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.Names;
import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.KindStatus;
import io.podledger.model.output.Rejection;
import io.podledger.model.span.ControlRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The books of one partition. The Streams processor and every offline fold drive this same class, so they cannot
 * disagree. Nothing is certain to be stored or published until {@link #commit}.
 */
public final class Engine {
    /** The heap for one process's working sets. */
    public static final long CACHE_BYTES = 32 << 20;

    private final Shard shard;
    private final LedgerConfig config;
    private final List<Projection> moreProjections;
    private final Commit commit;
    private final WorkingSet workingSet;
    private final AppliedOffset appliedOffset;
    private final Map<String, ClusterFold> clusters = new HashMap<>();

    /** For a fold that has the whole cache to itself. */
    public Engine(Store store, Shard shard, LedgerConfig config, Outputs outputs) {
        this(store, shard, config, outputs, () -> CACHE_BYTES);
    }

    /** Throws a Failure for a store that a newer release has laid out. */
    public Engine(Store store, Shard shard, LedgerConfig config, Outputs outputs, LongSupplier cacheBytes) {
        this(store, shard, config, outputs, cacheBytes, List.of());
    }

    Engine(
            Store store,
            Shard shard,
            LedgerConfig config,
            Outputs outputs,
            LongSupplier cacheBytes,
            List<Projection> moreProjections) {
        this.shard = shard;
        this.config = config;
        this.moreProjections = moreProjections;
        this.commit = new Commit(store, outputs);
        this.workingSet = new WorkingSet(cacheBytes);
        this.appliedOffset = new AppliedOffset(commit);
    }

    /** Whether the store reflects that record of the log already. If not, it must be applied next. */
    public boolean hasApplied(byte @Nullable [] value, long offset) {
        if (!appliedOffset.hasPassed(offset)) {
            return false;
        }
        try {
            if (EventCodec.decode(value) instanceof Event.Fenced event
                    && appliedOffset.predates(event)
                    && admits(inFull(event))) {
                appliedOffset.moveTo(offset);
                return false;
            }
        } catch (ProblemException e) {
            // It was rejected then.
        }
        return true;
    }

    /** Applies a record of the {@code events} topic, or rejects it. Returns the event if it counted. */
    public Optional<Event> apply(byte @Nullable [] key, byte @Nullable [] value, long offset) {
        Event event;
        try {
            event = EventCodec.decode(value);
        } catch (ProblemException e) {
            noteUnread(value);
            reject(null, e.problem(), offset);
            return Optional.empty();
        }
        if (Arrays.equals(key, event.key().getBytes(UTF_8))) {
            Event whole = inFull(event);
            return apply(whole, offset) ? Optional.of(whole) : Optional.empty();
        }
        reject(event, new Problem("key", "is not the <cluster>/<namespace> of the value"), offset);
        return Optional.empty();
    }

    /** Returns whether it counted. */
    public boolean apply(Event sent, long offset) {
        appliedOffset.pass(offset);
        Event event = inFull(sent);
        if (event instanceof Event.EpochClaim || event instanceof Event.Tick) {
            return false;
        }
        ClusterFold known = find(event.cluster());
        Problem refusal = Fencing.refusal(event, known == null ? null : known.cluster.entry(), shard);
        if (refusal != null) {
            reject(event, refusal, offset);
            return false;
        } else if (event instanceof Event.Request request && known != null) {
            known.decide(request, position(offset), appliedOffset.sequenceOf(offset));
            makeRoom();
            return true;
        }
        if (!(event instanceof Event.Fenced fenced) || !Fencing.admits(fenced, known == null ? null : known.cluster)) {
            return false;
        }
        appliedOffset.note(event);
        (known == null ? open((Event.Marker) event) : known)
                .apply(fenced, position(offset), appliedOffset.sequenceOf(offset));
        makeRoom();
        return true;
    }

    /** Sets a namespace's books to what its objects give under today's rules, as no fault. Returns how many objects it has. */
    public int recount(String cluster, String namespace) {
        return requireNonNull(find(cluster)).recount(namespace);
    }

    /** The store as it would be after a commit. */
    public StoreReader store() {
        return commit;
    }

    public void commit() {
        clusters.values().forEach(ClusterFold::beforeCommit);
        commit.write();
        workingSet.trim();
    }

    /** A tick becomes the heartbeat that it stands for, unless its ingester is not the current one. */
    private Event inFull(Event event) {
        ClusterFold known = event instanceof Event.Tick ? find(event.cluster()) : null;
        if (known == null
                || ((Event.Tick) event).epoch() != known.cluster.entry().epoch()) {
            return event;
        }
        ClusterEntry entry = known.cluster.entry();
        var kinds = new TreeMap<GroupKind, KindStatus>();
        entry.watches().forEach((kind, watch) -> kinds.put(kind, watch.reported()));
        return new Event.Heartbeat(
                event.cluster(), entry.epoch(), event.observedAt(), entry.source(), kinds, entry.clockSkewSeconds());
    }

    private boolean admits(Event event) {
        ClusterFold known = find(event.cluster());
        return event instanceof Event.Fenced fenced
                && Fencing.refusal(event, known == null ? null : known.cluster.entry(), shard) == null
                && Fencing.admits(fenced, known == null ? null : known.cluster);
    }

    private @Nullable ClusterFold find(String cluster) {
        return clusters.computeIfAbsent(cluster, name -> {
            ClusterEntry stored = commit.get(StoreKeys.clusters().key(name));
            return stored == null ? null : fold(name, stored, Instant.EPOCH);
        });
    }

    private ClusterFold open(Event.Marker first) {
        var entry = new ClusterEntry(first.epoch(), first.source(), ClusterEntry.Phase.UNSYNCED, null, Map.of(), null);
        commit.put(StoreKeys.clusters().key(first.cluster()), entry);
        commit.publish(new ControlRecord.Start(first.cluster(), Instant.EPOCH));
        Spans.begin(commit, first.cluster(), first.observedAt());
        ClusterFold fold = fold(first.cluster(), entry, first.observedAt());
        clusters.put(first.cluster(), fold);
        return fold;
    }

    private ClusterFold fold(String name, ClusterEntry entry, Instant start) {
        return new ClusterFold(
                new ClusterState(name, shard.partition(), entry, start, commit, config), workingSet, moreProjections);
    }

    /** What the current ingester sent is a part of the truth, unlike a stranger's record. */
    private void noteUnread(byte @Nullable [] value) {
        JsonNode record;
        try {
            record = Json.MAPPER.readTree(requireNonNullElse(value, new byte[0]));
        } catch (IOException e) {
            return;
        }
        ClusterFold fold = Names.isValid(record.path("cluster").asText())
                ? find(record.path("cluster").asText())
                : null;
        if (fold != null
                && record.path("epoch").asLong(-1) == fold.cluster.entry().epoch()) {
            fold.cluster.noteUnread();
        }
    }

    private void reject(@Nullable Event event, Problem problem, long offset) {
        Rejection rejection = event instanceof Event.Seen seen
                ? Rejection.ofObject(seen.cluster(), seen.object(), problem, position(offset))
                : Rejection.ofRecord(event == null ? null : event.cluster(), problem, position(offset));
        commit.announce(Topic.REJECTED, event == null ? "/" : event.key(), rejection);
        appliedOffset.pass(offset);
        makeRoom();
    }

    /** Writing early is safe: it is all within the same transaction. */
    private void makeRoom() {
        if (commit.isFull() || workingSet.isSwollen()) {
            commit();
        }
    }

    private Position position(long offset) {
        return new Position(shard.partition(), offset);
    }
}
