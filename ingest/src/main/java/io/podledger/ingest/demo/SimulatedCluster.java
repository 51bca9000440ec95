package io.podledger.ingest.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.ingest.Scope;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Stands in for an API server and its clock. Its objects are real manifests, and go through the real readers. */
final class SimulatedCluster {
    /** The past is lived this many times slower than the present, so that days take few events and the present is lively. */
    private static final int SLOWER = 240;

    private record Task(Instant at, long order, Runnable action) {}

    final Random random;

    private final Map<GroupKind, Scope> scopes;
    private final Queue<Task> agenda =
            new PriorityQueue<>(Comparator.comparing(Task::at).thenComparing(Task::order));
    private final long startedAt;
    private final Instant livelyFrom;
    private volatile Instant now;
    private long order;
    private @Nullable List<Runnable> unseen;

    SimulatedCluster(long seed, Instant start, Instant livelyFrom, Map<GroupKind, Scope> scopes) {
        this.livelyFrom = livelyFrom;
        this.random = new Random(seed);
        this.now = start;
        this.startedAt = start.getEpochSecond();
        this.scopes = scopes;
    }

    Instant now() {
        return now;
    }

    String timestamp() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The seed decides what happens; the start only keeps a restarted demo from reusing identities. */
    String uid() {
        return new UUID(random.nextLong() ^ startedAt, random.nextLong()).toString();
    }

    String suffix() {
        return Integer.toString(random.nextInt(36 * 36 * 36 * 36, 36 * 36 * 36 * 36 * 36), 36);
    }

    /** In seconds at the present pace. */
    void after(long seconds, Runnable action) {
        Instant slowEnd = now.plusSeconds(seconds * SLOWER);
        Instant due = !now.isBefore(livelyFrom)
                ? now.plusSeconds(seconds)
                : slowEnd.isBefore(livelyFrom)
                        ? slowEnd
                        : livelyFrom.plus(Duration.between(livelyFrom, slowEnd).dividedBy(SLOWER));
        at(due, action);
    }

    void at(Instant time, Runnable action) {
        agenda.add(new Task(time, order++, action));
    }

    /** Runs the action now, and again and again at about that interval. */
    void every(int seconds, Runnable action) {
        action.run();
        after(random.nextInt(seconds * 3 / 4, seconds * 5 / 4 + 1), () -> every(seconds, action));
    }

    /** The API server cannot be reached for a while, and what happens meanwhile is seen only afterwards. */
    void outage(Instant from, Duration length) {
        at(from, () -> {
            // A heartbeat first, or the blind interval would begin with each partition's last event.
            scopes.values().forEach(scope -> scope.confirm(now));
            scopes.values().forEach(scope -> scope.fail(KindStatus.Reason.UNREACHABLE));
            unseen = new ArrayList<>();
        });
        at(from.plus(length), () -> {
            requireNonNull(unseen).forEach(Runnable::run);
            unseen = null;
            scopes.values().forEach(scope -> scope.confirm(now));
        });
        // The news is held for a moment, and the publisher may next look hours later by this clock.
        at(
                from.plus(length).plus(Event.HEARTBEAT_INTERVAL),
                () -> scopes.values().forEach(scope -> scope.confirm(now)));
    }

    void runUntil(Instant time) {
        while (!agenda.isEmpty() && !agenda.element().at.isAfter(time)) {
            Task task = agenda.remove();
            now = task.at;
            task.action.run();
        }
        now = time;
    }

    /** A new object, not yet applied. */
    ObjectNode object(String apiVersion, String kind, String namespace, String name) {
        ObjectNode object =
                Json.MAPPER.createObjectNode().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("metadata")
                .put("namespace", namespace)
                .put("name", name)
                .put("uid", uid())
                .put("generation", 1)
                .put("creationTimestamp", timestamp());
        return object;
    }

    static void control(ObjectNode object, String apiVersion, String kind, String name) {
        object.withArray("/metadata/ownerReferences")
                .addObject()
                .put("apiVersion", apiVersion)
                .put("kind", kind)
                .put("name", name)
                .put("controller", true);
    }

    void apply(ObjectNode object) {
        deliver(object, Scope::put);
    }

    void delete(ObjectNode object) {
        deliver(object, Scope::remove);
    }

    private void deliver(ObjectNode json, BiConsumer<Scope, KubeObject> change) {
        KindSpec<?> kind = Kinds.find(json).orElseThrow();
        KubeObject object = kind.read(json, "default");
        Runnable delivery = () -> change.accept(requireNonNull(scopes.get(kind.groupKind())), object);
        if (unseen == null) {
            delivery.run();
        } else {
            unseen.add(delivery);
        }
    }
}
