package io.podledger.ingest.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.ingest.Scope;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.read.Kind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Stands in for an API server and its clock. Its objects are real manifests, and go through the real readers. */
final class SimulatedCluster {
    private record Task(Instant at, long order, Runnable action) {}

    final Random random;

    private final Map<GroupKind, Scope> scopes;
    private final Queue<Task> agenda =
            new PriorityQueue<>(Comparator.comparing(Task::at).thenComparing(Task::order));
    private final long startedAt;
    private Instant now;
    private long order;

    SimulatedCluster(long seed, Instant start, Map<GroupKind, Scope> scopes) {
        this.random = new Random(seed);
        this.now = start;
        this.startedAt = start.getEpochSecond();
        this.scopes = scopes;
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

    void after(long seconds, Runnable action) {
        agenda.add(new Task(now.plusSeconds(seconds), order++, action));
    }

    /** Runs the action now, and again and again at about that interval. */
    void every(int seconds, Runnable action) {
        action.run();
        after(random.nextInt(seconds * 3 / 4, seconds * 5 / 4 + 1), () -> every(seconds, action));
    }

    void runUntil(Instant time) {
        while (!agenda.isEmpty() && !agenda.element().at.isAfter(time)) {
            Task task = agenda.remove();
            now = task.at;
            task.action.run();
        }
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
        Kind.of(json)
                .ifPresent(kind ->
                        change.accept(requireNonNull(scopes.get(kind.groupKind())), kind.read(json, "default")));
    }
}
