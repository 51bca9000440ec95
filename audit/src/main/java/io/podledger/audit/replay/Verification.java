package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.history.table.Database;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Position;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recomputes the output topics from the log, and names each record that differs. It can run while events flow. */
public final class Verification {
    /** In the state, which has no topic of its own here, it is given as one from {@code events}, with the entry's key. */
    public record Difference(Topic topic, int partition, String key, String what) {}

    /**
     * The finding.
     *
     * @param notVerifiable records that an earlier release made, or that rest on events from before the first snapshot that was read
     * @param moreDifferences how many there are beyond those that are listed
     */
    public record Result(
            boolean verified,
            long checked,
            long notVerifiable,
            List<Difference> differences,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long moreDifferences,
            Provenance input) {}

    private static final Set<String> STAMP = Set.of("position", "changedAt");

    private final Database database;
    private final LiveTopics live;
    private final AuditWindow window;
    private final LiveSpans liveSpans;
    private final DiskTopic spans;
    private final CompletionVerification completions;
    private final Replay replay;
    private final LogHead head;
    private final Findings findings = new Findings();
    private final @Nullable Changelog state;
    private final Map<Integer, Long> stateOffsets = new HashMap<>();
    private final Map<Place, Versioned> tables = new HashMap<>();
    /** The live records that are still to be compared, by the event after which they should hold. */
    private final Map<Position, List<Place>> due = new HashMap<>();
    /** Keys that the live topics lack. That is right only if a later event removes them. */
    private final Set<Place> lacking = new HashSet<>();
    /** Records that held at the heartbeat though their offsets are later, as those are that were made before the log was copied. */
    private final Set<Place> trueAlready = new HashSet<>();

    /** The partitions whose replay has come as far as their live spans. */
    private final BitSet level = new BitSet();

    private final BitSet pastTheWindow = new BitSet();

    private Verification(
            Database database, LiveTopics live, @Nullable Changelog state, int partitions, AuditWindow window) {
        this.database = database;
        this.live = live;
        this.state = state;
        this.window = window;
        liveSpans = new LiveSpans(database, live.history());
        spans = new DiskTopic(database, DiskTopic.Keep.LAST);
        completions = new CompletionVerification(database, live.history(), window);
        replay = new Replay(
                partitions,
                LedgerConfig.REPLAY,
                partition -> (topic, key, value) -> take(new Place(topic, partition, key), value));
        head = new LogHead(replay, liveSpans);
        if (window.until() == null) {
            // A record older than the heartbeat must still hold then, or an update has been lost.
            live.tables()
                    .forEach((place, value) -> due.computeIfAbsent(
                                    new Position(
                                            place.partition(),
                                            Math.max(LiveTopics.offsetOf(value), live.settled(place.partition()))),
                                    position -> new ArrayList<>())
                            .add(place));
        }
        for (int partition = 0; partition < partitions; partition++) {
            if (state != null && state.applied(partition) >= 0) {
                stateOffsets.put(partition, state.applied(partition));
            }
            if (liveSpans.offset(partition) < live.settled(partition)) {
                findings.differ(
                        new Place(Topic.SPANS, partition, ""),
                        "its last watermark is at offset " + liveSpans.offset(partition) + ", and the books are at "
                                + live.settled(partition));
            }
        }
    }

    /** A window with an end is of the past, so only its spans and completions are compared. */
    public static Result ofTopics(LiveTopics live, EventLog log, AuditWindow window) {
        return of(live, null, log, window);
    }

    /** Also compares the state that queries are answered from, as its changelog has it. */
    public static Result ofTopicsAndState(Tail.Opener tails, EventLog log, AuditWindow window) {
        Changelog state = new Changelog(tails);
        return of(LiveTopics.read(LiveTopics.Records.of(tails)), window.until() == null ? state : null, log, window);
    }

    /** The log is read last, so that it has all that the rest reflects. */
    private static Result of(LiveTopics live, @Nullable Changelog state, EventLog log, AuditWindow window) {
        try (Database database = Database.temporary()) {
            var verification = new Verification(database, live, state, log.partitions(), window);
            WindowedReplay.since(log, window.since())
                    .read(verification::apply, partition -> !verification.pastTheWindow.get(partition));
            return verification.finish(log.partitions());
        }
    }

    private void take(Place place, @Nullable Versioned value) {
        if (value instanceof Completion completion) {
            completions.addReplayed(place.partition(), place.key(), completion);
        } else if (place.topic() == Topic.SPANS) {
            if (!level.get(place.partition())) {
                spans.add(place.partition(), place.key(), value);
            }
        } else if (value == null) {
            tables.remove(place);
            lacking.remove(place);
        } else if (place.topic() == Topic.NAMESPACES || place.topic() == Topic.APPLICATIONS) {
            tables.put(place, value);
        }
    }

    private void apply(Tail.Entry entry) {
        int partition = entry.partition();
        if (pastTheWindow.get(partition)) {
            return;
        }
        Instant until = window.until();
        if (replay.applyAndPasses(entry, null, until)) {
            pastTheWindow.set(partition);
        }
        List<Place> places = requireNonNullElse(due.remove(new Position(partition, entry.offset())), List.of());
        if (!places.isEmpty()
                || entry.offset() == live.settled(partition)
                || entry.offset() == liveSpans.offset(partition)) {
            replay.committed(partition);
        }
        level.set(partition, entry.offset() >= liveSpans.offset(partition));
        places.forEach(this::compare);
        if (state != null && stateOffsets.remove(partition, entry.offset())) {
            findings.checked += state.compare(
                    partition,
                    replay.committed(partition),
                    !head.isMissing(partition),
                    (key, what) -> findings.differ(new Place(Topic.EVENTS, partition, key), "in the state, " + what));
        }
        if (until == null && entry.offset() == live.settled(partition)) {
            tables.keySet().stream()
                    .filter(place ->
                            place.partition() == partition && !live.tables().containsKey(place))
                    .forEach(lacking::add);
            due.values().stream()
                    .flatMap(List::stream)
                    .filter(place -> place.partition() == partition && holdsButForItsStamp(place))
                    .forEach(trueAlready::add);
        }
    }

    private boolean holdsButForItsStamp(Place place) {
        Versioned recomputed = tables.get(place);
        return recomputed != null
                && Findings.fieldsThatDiffer(requireNonNull(live.tables().get(place)), Json.tree(recomputed))
                        .allMatch(STAMP::contains);
    }

    private void compare(Place place) {
        String name = place.key().split("/", -1)[0];
        boolean headless = head.isMissing(place.partition(), name);
        ClusterEntry cluster =
                replay.store(place.partition()).get(StoreKeys.clusters().key(name));
        if (headless && (cluster == null || cluster.phase() != ClusterEntry.Phase.OPEN)) {
            findings.notVerifiable++;
            return;
        }
        Versioned recomputed = tables.get(place);
        // Unless both have folded the whole log by the same rules, the last change to a quiet record cannot be placed.
        boolean alike =
                !headless && liveSpans.lane(place.partition(), name).lastSeam().equals(Instant.EPOCH);
        findings.compare(
                place,
                live.tables().get(place),
                recomputed == null ? null : Json.tree(recomputed),
                alike ? Set.of() : STAMP);
    }

    private Result finish(int partitions) {
        for (int partition = 0; partition < partitions; partition++) {
            if (!replay.committed(partition).rows(StoreKeys.clusters(), null, 1).isEmpty()
                    && liveSpans.offset(partition) < 0
                    && live.settled(partition) < 0) {
                throw Failure.outOfRange("partition " + partition
                        + " has events and no books yet: start `podledger serve`, and let it catch up");
            }
        }
        due.forEach((position, places) -> places.forEach(place -> {
            if (replay.beganAfter(position.partition(), Math.max(0, position.offset()))) {
                findings.notVerifiable++;
            } else if (head.isMissing(position.partition()) && trueAlready.contains(place)) {
                findings.checked++;
            } else {
                findings.differ(place, "the log has no event at offset " + position.offset());
            }
        }));
        stateOffsets.forEach((partition, offset) -> findings.differ(
                new Place(Topic.EVENTS, partition, ""),
                "the state is at offset " + offset + ", where the log has no event"));
        lacking.forEach(place -> findings.differ(place, "it is missing"));
        completions.compare(live, liveSpans, head, findings);
        new SpanVerification(database, liveSpans, head, window, findings).compare(spans);
        return findings.result(replay.finish());
    }
}
