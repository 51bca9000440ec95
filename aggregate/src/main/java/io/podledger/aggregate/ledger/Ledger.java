package io.podledger.aggregate.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.store.Store;
import io.podledger.model.Position;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.Source;
import io.podledger.model.output.HeartbeatRecord;
import io.podledger.model.output.Rejection;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The books of one partition. The Streams processor and every offline fold drive this same class, so they cannot
 * disagree. All its state is in the store.
 */
public final class Ledger {
    /** The version of the rules. Raise it when the same events would give other figures or completions. */
    public static final int RULES = 1;

    private final Store store;
    private final Keeping keeping;
    private final Shard shard;
    private final Outputs outputs;

    public Ledger(Store store, Shard shard, Keeping keeping, Outputs outputs) {
        this.keeping = keeping;
        this.store = store;
        this.shard = shard;
        this.outputs = outputs;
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

    public boolean apply(Event event, long offset) {
        if (!(event instanceof Event.Fenced fenced)) {
            return false;
        }
        ClusterEntry stored = store.get(Keys.CLUSTERS.key(event.cluster()));
        Problem refusal = refusal(fenced, stored);
        if (refusal != null) {
            reject(event, refusal, offset);
        } else if (stored == null) {
            if (fenced instanceof Event.Marker marker) {
                var state = new ClusterEntry(
                        marker.epoch(), marker.source(), ClusterEntry.Phase.UNSYNCED, null, Map.of(), null);
                fold(fenced, new Step(store, keeping, outputs, event, position(offset), null, state));
                return true;
            }
        } else if (fenced.epoch() == stored.epoch()
                || (fenced.epoch() > stored.epoch() && fenced instanceof Event.Marker)) {
            fold(fenced, new Step(store, keeping, outputs, event, position(offset), stored, stored));
            return true;
        }
        // What is left comes from an ingester that was fenced or refused, or whose markers have expired from the log.
        return false;
    }

    private void fold(Event.Fenced event, Step step) {
        var timers = new Timers(step);
        var accounts = new Accounts(step, timers);
        var totals = new Totals(step, accounts);
        var completions = new Completions(step, timers, accounts);
        var objects = new ObjectBook(step, timers, totals, completions);
        var syncs = new Syncs(step, timers, objects);

        timers.releaseBefore(event.observedAt(), release -> {
            objects.release(release);
            totals.flush();
        });
        step.advanceTo(event.observedAt());
        syncs.noteArrival(event);
        if (event instanceof Event.Seen seen) {
            objects.seen(seen);
        } else if (event instanceof Event.Deleted deleted) {
            objects.deleted(deleted);
        } else if (event instanceof Event.Marker marker) {
            syncs.apply(marker);
        }
        syncs.sweep();
        totals.flush();
        new Opening(step).advance();
        completions.flush();
        timers.expire(accounts);
        step.save();
        if (event instanceof Event.Heartbeat) {
            publishHeartbeat(step);
        }
    }

    private @Nullable Problem refusal(Event.Fenced event, @Nullable ClusterEntry stored) {
        if (event instanceof Event.Change change) {
            int home = shard.partitioner().applyAsInt(change.key());
            return home == shard.partition()
                    ? null
                    : new Problem("key", "belongs on partition " + home + " by murmur2, not on " + shard.partition());
        }
        Source source = ((Event.Marker) event).source();
        int partitions = stored == null ? shard.partitions() : stored.source().partitions();
        if (source.partitions() != partitions) {
            return new Problem(
                    "source.partitions", "is " + source.partitions() + ", but the books are kept on " + partitions);
        } else if (stored != null && source.conflictsWith(stored.source())) {
            return new Problem("source.clusterUid", "another cluster already has this name");
        }
        return null;
    }

    private void reject(@Nullable Event event, Problem problem, long offset) {
        var rejection = Rejection.ofRecord(event == null ? null : event.cluster(), problem, position(offset));
        if (event instanceof Event.Seen seen) {
            rejection = Rejection.ofObject(seen.cluster(), seen.object(), problem, position(offset));
        }
        outputs.publish(Topic.REJECTED, event == null ? "/" : event.key(), rejection);
    }

    private void publishHeartbeat(Step step) {
        ClusterEntry state = step.state;
        step.publish(
                Topic.HEARTBEATS,
                step.cluster + "/",
                new HeartbeatRecord(
                        step.cluster,
                        step.now,
                        state.phase() == ClusterEntry.Phase.OPEN,
                        state.epoch(),
                        state.source(),
                        state.kinds(),
                        state.clockSkewSeconds(),
                        step.position));
    }

    private Position position(long offset) {
        return new Position(shard.partition(), offset);
    }
}
