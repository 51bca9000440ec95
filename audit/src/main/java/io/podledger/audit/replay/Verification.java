package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recomputes the output topics from the log, and names each record that differs. It can run while events flow. */
public final class Verification {
    /** In the state, which has no topic of its own here, it is given as one from {@code events}, with the entry's key. */
    public record Difference(Topic topic, int partition, String key, String what) {}

    /**
     * The finding.
     *
     * @param notVerifiable records that rest on events from before the first whole snapshot of a log whose head is gone
     */
    public record Result(
            boolean verified, long checked, long notVerifiable, List<Difference> differences, Provenance input) {}

    private record Run(String cluster, String id) {
        static Run of(JsonNode completion) {
            return new Run(
                    completion.path("cluster").asText(), completion.path("id").asText());
        }
    }

    private final LiveTopics live;
    private final Replay replay;
    private final Map<Integer, Long> stateOffsets = new HashMap<>();
    private @Nullable Changelog state;
    private final Map<Place, Versioned> tables = new HashMap<>();
    private final Map<Run, Completion> completions = new HashMap<>();

    /** The live records that are still to be compared, by the event after which they should hold. */
    private final Map<Position, List<Place>> due = new HashMap<>();

    /** Keys that the live topics lack. That is right only if a later event removes them. */
    private final Set<Place> lacking = new HashSet<>();

    private final Map<Integer, Long> firstOffsets = new HashMap<>();
    private final List<Difference> differences = new ArrayList<>();
    private long checked;
    private long notVerifiable;

    private Verification(LiveTopics live, int partitions) {
        this.live = live;
        this.replay = new Replay(partitions, LedgerConfig.NO_HISTORY, partition -> (topic, key, value) -> {
            var place = new Place(topic, partition, key);
            if (value instanceof Completion completion) {
                completions.put(new Run(completion.cluster(), completion.id()), completion);
            } else if (value == null) {
                tables.remove(place);
                lacking.remove(place);
            } else if (topic == Topic.NAMESPACES || topic == Topic.APPLICATIONS) {
                tables.put(place, value);
            }
        });
        // A record older than the heartbeat must still hold then, or an update has been lost.
        live.tables()
                .forEach((place, value) -> due.computeIfAbsent(
                                new Position(
                                        place.partition(),
                                        Math.max(LiveTopics.offsetOf(value), settled(place.partition()))),
                                position -> new ArrayList<>())
                        .add(place));
    }

    /** The log must be read after the live topics were. */
    public static Result of(LiveTopics live, EventLog log) {
        var verification = new Verification(live, log.partitions());
        log.read(verification::apply, partition -> true);
        return verification.finish();
    }

    /** Also compares the state that queries are answered from, as its changelog has it. */
    public static Result ofTopicsAndState(Tail.Opener tails, Supplier<EventLog> log) {
        var verification = new Verification(LiveTopics.read(tails), tails.partitions());
        var state = new Changelog(tails);
        verification.state = state;
        IntStream.range(0, tails.partitions())
                .forEach(partition -> verification.stateOffsets.put(partition, state.applied(partition)));
        verification.stateOffsets.values().removeIf(offset -> offset < 0);
        log.get().read(verification::apply, partition -> true);
        return verification.finish();
    }

    private void apply(Tail.Entry entry) {
        int partition = entry.partition();
        firstOffsets.putIfAbsent(partition, entry.offset());
        replay.apply(entry);
        List<Place> places = requireNonNullElse(due.remove(new Position(partition, entry.offset())), List.of());
        if (!places.isEmpty() || entry.offset() == settled(partition)) {
            replay.committed(partition);
        }
        places.forEach(this::compare);
        if (state != null && stateOffsets.remove(partition, entry.offset())) {
            checked += state.compare(
                    partition,
                    replay.committed(partition),
                    !isHeadless(partition),
                    (key, what) -> differ(new Place(Topic.EVENTS, partition, key), "in the state, " + what));
        }
        if (entry.offset() == settled(partition)) {
            tables.keySet().stream()
                    .filter(place ->
                            place.partition() == partition && !live.tables().containsKey(place))
                    .forEach(lacking::add);
        }
    }

    private void compare(Place place) {
        boolean headless = isHeadless(place.partition());
        ClusterEntry cluster =
                replay.committed(place.partition()).get(StoreKeys.clusters().key(clusterOf(place)));
        if (headless && (cluster == null || cluster.phase() != ClusterEntry.Phase.OPEN)) {
            notVerifiable++;
            return;
        }
        // Without the head of the log, the last change to a quiet record cannot be placed.
        compare(
                place,
                requireNonNull(live.tables().get(place)),
                tables.get(place),
                headless ? Set.of("position", "changedAt") : Set.of());
    }

    private void compare(Place place, JsonNode found, @Nullable Versioned recomputed, Set<String> ignored) {
        checked++;
        if (recomputed == null) {
            differ(place, "the log gives no such record");
            return;
        }
        JsonNode expected = Json.tree(recomputed);
        var fields = new TreeSet<String>();
        Stream.of(found, expected).forEach(record -> record.fieldNames().forEachRemaining(fields::add));
        fields.stream()
                .filter(field -> !ignored.contains(field) && !found.path(field).equals(expected.path(field)))
                .forEach(field -> differ(
                        place, field + " is " + found.get(field) + ", and the log gives " + expected.get(field)));
    }

    private Result finish() {
        firstOffsets.keySet().forEach(replay::committed);
        due.forEach((position, places) -> places.forEach(place -> {
            if (isHeadless(position.partition())
                    && position.offset() < firstOffsets.getOrDefault(position.partition(), Long.MAX_VALUE)) {
                notVerifiable++;
            } else {
                differ(place, "the log has no event at offset " + position.offset());
            }
        }));
        stateOffsets.forEach((partition, offset) -> differ(
                new Place(Topic.EVENTS, partition, ""),
                "the state is at offset " + offset + ", where the log has no event"));
        lacking.forEach(place -> differ(place, "it is missing"));
        checkCompletions();
        differences.sort(Comparator.comparing(Difference::topic)
                .thenComparing(Difference::key)
                .thenComparing(Difference::what));
        return new Result(
                differences.isEmpty() && (checked > 0 || notVerifiable == 0),
                checked,
                notVerifiable,
                differences,
                replay.finish());
    }

    private void checkCompletions() {
        var announced = new HashSet<Run>();
        for (LiveTopics.Published published : live.completions()) {
            Run run = Run.of(published.value());
            Completion recomputed = completions.get(run);
            if (!announced.add(run)) {
                differ(published.place(), "run " + run.id + " was announced twice");
            } else if (beganUnseen(published.place().partition(), run.cluster, published.value())
                    || isOfEarlierRules(published.value(), recomputed)) {
                notVerifiable++;
            } else {
                compare(
                        published.place(),
                        published.value(),
                        recomputed,
                        published.value().has("blindShare") ? Set.of() : Set.of("blindShare"));
            }
        }
        completions.forEach((run, completion) -> {
            int partition = completion.position().partition();
            if (!announced.contains(run)
                    && completion.position().offset() <= settled(partition)
                    && !beganUnseen(partition, run.cluster, Json.tree(completion))) {
                String key = new NamespaceKey(run.cluster, completion.namespace()).keyOf(completion.application());
                differ(new Place(Topic.COMPLETIONS, partition, key), "run " + run.id + " was never announced");
            }
        });
    }

    /** 0.1.0 booked nothing in a gap, and gave no blind share. What it announced stands. */
    private static boolean isOfEarlierRules(JsonNode published, @Nullable Completion recomputed) {
        return !published.has("blindShare")
                && recomputed != null
                && recomputed.meteredSince() != null
                && requireNonNull(recomputed.blindShare()).signum() > 0;
    }

    private boolean beganUnseen(int partition, String cluster, JsonNode completion) {
        if (!isHeadless(partition)) {
            return false;
        }
        ProgressEntry progress = replay.committed(partition).get(StoreKeys.progress(cluster));
        Instant opened = progress == null ? null : progress.opened();
        return opened == null
                || Stream.of("observedAt", "meteredSince", "startedAt")
                        .anyMatch(field -> isNotAfter(completion.path(field).asText(), opened));
    }

    private static boolean isNotAfter(String time, Instant limit) {
        try {
            return !Instant.parse(time).isAfter(limit);
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    private boolean isHeadless(int partition) {
        return firstOffsets.getOrDefault(partition, 1L) > 0;
    }

    private long settled(int partition) {
        return live.settled().getOrDefault(partition, -1L);
    }

    private static String clusterOf(Place place) {
        return place.key().split("/", -1)[0];
    }

    private void differ(Place place, String what) {
        differences.add(new Difference(place.topic(), place.partition(), place.key(), what));
    }
}
