package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Store;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.event.Event;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.Rejection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The work on one event: its cluster's state, read once and written back at the end. */
final class Step {
    final Store store;
    final Keeping keeping;
    final String cluster;
    final Position position;

    /** The ledger's clock before this event. */
    final Instant before;

    /** The time at which changes take effect. It never goes back. */
    Instant now;

    ClusterEntry state;

    @Nullable
    Instant opened;

    final Map<Timer.Queue, Instant> nextTimers = new EnumMap<>(Timer.Queue.class);

    long waitingCompletions;
    long unreadable;
    long inferredDeletions;
    final Counts objects;
    final Counts listed;

    private Instant horizon = Instant.EPOCH;
    private final Outputs outputs;
    private final @Nullable ClusterEntry stored;

    Step(
            Store store,
            Keeping keeping,
            Outputs outputs,
            Event event,
            Position position,
            @Nullable ClusterEntry stored,
            ClusterEntry state) {
        this.store = store;
        this.keeping = keeping;
        this.outputs = outputs;
        this.cluster = event.cluster();
        this.position = position;
        this.stored = stored;
        this.state = state;
        Tally tally = store.get(Keys.tally(cluster));
        before = tally == null ? event.observedAt().truncatedTo(ChronoUnit.MILLIS) : tally.clock();
        now = before;
        objects = new Counts(tally == null ? Map.of() : tally.objects());
        listed = new Counts(tally == null ? Map.of() : tally.listed());
        if (tally != null) {
            opened = tally.opened();
            horizon = tally.horizon();
            nextTimers.putAll(tally.nextTimers());
            waitingCompletions = tally.waitingCompletions();
            unreadable = tally.unreadable();
            inferredDeletions = tally.inferredDeletions();
        }
    }

    void advanceTo(Instant time) {
        if (time.isAfter(now)) {
            now = time.truncatedTo(ChronoUnit.MILLIS);
        }
    }

    /** The horizon never goes back, even if the retention is raised. */
    void expiredBefore(Instant time) {
        horizon = time.isAfter(horizon) ? time : horizon;
    }

    /** The team that an object's own labels name. */
    @Nullable
    String teamOf(Meta meta) {
        return meta.label(requireNonNullElse(keeping.teamLabel(), state.source().teamLabel()))
                .map(Names::coerce)
                .orElse(null);
    }

    boolean isSynced() {
        return state.phase() != ClusterEntry.Phase.UNSYNCED;
    }

    Stamp stamp() {
        return new Stamp(now, position, isSynced());
    }

    NamespaceKey key(String namespace) {
        return new NamespaceKey(cluster, namespace);
    }

    void publish(Topic topic, String key, @Nullable Versioned value) {
        outputs.publish(topic, key, value);
    }

    /** A table's record, once the first sync is over. */
    void update(Topic topic, String key, Supplier<Versioned> value) {
        if (isSynced()) {
            outputs.update(topic, key, value);
        }
    }

    void reject(Rejection rejection) {
        publish(Topic.REJECTED, cluster + "/" + requireNonNullElse(rejection.namespace(), ""), rejection);
    }

    void save() {
        expiredBefore(now.minus(keeping.retention()));
        if (!state.equals(stored)) {
            store.put(Keys.CLUSTERS.key(cluster), state);
        }
        store.put(
                Keys.tally(cluster),
                new Tally(
                        now,
                        position.offset(),
                        opened,
                        horizon,
                        nextTimers,
                        objects.toMap(),
                        listed.toMap(),
                        waitingCompletions,
                        unreadable,
                        inferredDeletions));
    }
}
