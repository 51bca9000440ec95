package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.spans.Spans;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.store.entry.SpanSweep;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.sync.ClusterProgress;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.audit.archive.EventHead;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.LiveTopics.Place;
import io.podledger.history.table.Database;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Upgraded;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.jspecify.annotations.Nullable;

/**
 * Recomputes the state from the log, up to where the topology had come, and writes what differs to the store's changelog, the tables and
 * the spans in one transaction. Each instance then restores the new state as it would any other, and goes on. No completion is published.
 */
public final class Rebuild {
    /** With no {@code recomputedSince}, all the past was. */
    public record Result(
            long stateEntriesChanged,
            long recordsCorrected,
            long tombstones,
            long spansCorrected,
            @Nullable Instant recomputedSince,
            Provenance input) {}

    private final Tail.Opener tails;
    private final LedgerConfig config;
    private final AuditWindow window;
    private final Changelog state;
    private final LiveSpans liveSpans;
    private final DiskTopic spans;
    private final SpanRebuild past;
    private final Map<Place, Versioned> tables = new HashMap<>();
    private final Replay replay;
    /** They follow the spans. */
    private final List<Map.Entry<Integer, ControlRecord>> controls = new ArrayList<>();

    private final List<MemoryStore> stores = new ArrayList<>();

    private @Nullable Instant recomputedSince;

    private Rebuild(Tail.Opener tails, Database database, LedgerConfig config, AuditWindow window) {
        this.tails = tails;
        this.config = config;
        this.window = window;
        state = new Changelog(tails);
        liveSpans = new LiveSpans(database, LiveTopics.Records.of(tails));
        spans = new DiskTopic(database, DiskTopic.Keep.LAST);
        past = new SpanRebuild(database, liveSpans);
        // The live state knows which runs have been announced, and that stands.
        replay = new Replay(
                tails.partitions(),
                new LedgerConfig(config.retention(), null, false),
                partition -> (topic, key, value) -> {
                    if (topic == Topic.SPANS) {
                        spans.add(partition, key, value);
                    } else if (topic == Topic.NAMESPACES || topic == Topic.APPLICATIONS) {
                        tables.compute(new Place(topic, partition, key), (place, old) -> value);
                    }
                });
    }

    /**
     * The past outside the window, or before the log's first snapshot, stays as it is. A window with an end is of the past, so only its spans
     * are written. Throws a Failure if an instance is running, or if it would keep fewer days than the books have and may not.
     */
    public static Result run(
            Tail.Opener tails, EventLog log, LedgerConfig config, AuditWindow window, boolean mayShorten) {
        try (Admin admin = Admin.create(tails.client());
                Database database = Database.temporary()) {
            Map<Integer, Long> committed = stoppedAt(admin, tails);
            // First, since it aborts that of a rebuild that was killed, past which nothing can be read.
            try (var transaction = new RebuildTransaction(tails)) {
                var rebuild = new Rebuild(tails, database, config, window);
                rebuild.fold(WindowedReplay.since(log, window.since()), committed);
                IntStream.range(0, tails.partitions()).forEach(partition -> rebuild.join(partition, mayShorten));
                var writer = new RebuildWriter(tails, transaction);
                rebuild.write(writer);
                if (!stoppedAt(admin, tails).equals(committed)) {
                    throw Failure.unavailable(
                            "an instance ran during the rebuild, which changed nothing: stop it, and try again");
                }
                transaction.commit();
                return writer.result(rebuild.recomputedSince, rebuild.replay.finish());
            }
        } catch (KafkaException | CompletionException e) {
            throw Failure.unavailable("the rebuild failed, and changed nothing: " + Failure.rootMessage(e));
        }
    }

    private void fold(EventLog log, Map<Integer, Long> committed) {
        var passed = new BitSet();
        List<Predicate<Tail.Entry>> isInTheBooks = IntStream.range(0, tails.partitions())
                .mapToObj(partition -> inTheBooks(partition, committed.get(partition)))
                .toList();
        log.read(
                entry -> {
                    int partition = entry.partition();
                    if (passed.get(partition)
                            || !isInTheBooks.get(partition).test(entry)
                            || replay.applyAndPasses(entry, null, window.until())) {
                        passed.set(partition);
                    }
                },
                partition -> !passed.get(partition));
    }

    private Predicate<Tail.Entry> inTheBooks(int partition, @Nullable Long committed) {
        StoreHeader header = state.sound(partition, StoreKeys.header()).orElse(null);
        return entry -> committed != null ? entry.offset() < committed : header != null && reflects(header, entry);
    }

    /** For when the group's offsets have expired, or were not copied with the log: in a copy, only an event's time tells that it is new. */
    private static boolean reflects(StoreHeader header, Tail.Entry entry) {
        Instant latest = Optional.ofNullable(header.latest().get(entry.keyText().split("/", 2)[0]))
                .orElseGet(() -> header.latest().values().stream().reduce(Instant.EPOCH, Instants::later));
        return entry.offset() <= header.applied()
                && EventHead.of(entry)
                        .filter(event ->
                                event.epoch().isPresent() && event.observedAt().isAfter(latest))
                        .isEmpty();
    }

    /** Decides what of each cluster's past is recomputed, and has the new state keep the rest. */
    private void join(int partition, boolean mayShorten) {
        MemoryStore store = replay.committed(partition);
        stores.add(store);
        String prefix = StoreKeys.clusters().prefix();
        for (String key : state.entries(partition)
                .subMap(prefix, StoreKeys.clusters().end())
                .keySet()) {
            if (window.until() == null) {
                requireRecomputed(partition, key.substring(prefix.length()));
            }
            if (!mayShorten) {
                requireAsLong(partition, key.substring(prefix.length()));
            }
        }
        for (Row<ClusterEntry> row : store.rows(StoreKeys.clusters())) {
            String cluster = row.name();
            LiveSpans.Lane lane = liveSpans.lane(partition, cluster);
            ProgressEntry progress = requireNonNull(store.get(StoreKeys.progress(cluster)));
            Instant whole = new LogHead(replay, liveSpans).wholeSince(partition, cluster);
            if (whole.equals(Instant.MAX) && window.until() != null) {
                continue;
            }
            Instant since = Instants.later(
                    Instants.earlier(window.start(), requireNonNullElse(progress.finalUntil(), Instant.EPOCH)),
                    Instants.earlier(whole, progress.clock()));
            if (since.isBefore(window.end())) {
                past.recompute(
                        partition,
                        cluster,
                        new TimeRange(since, window.end()),
                        Instants.midnight(progress.clock().minus(config.retention())));
            }
            if (since.isAfter(Instant.EPOCH)) {
                recomputedSince = Instants.later(since, requireNonNullElse(recomputedSince, since));
            }
            if (window.until() != null) {
                requireLetGo(partition, cluster, window.end());
                if (since.isBefore(window.end())) {
                    controls.add(Map.entry(partition, new ControlRecord.Rebuilt(cluster, since, window.end())));
                }
                Optional.ofNullable(lane.watermark).ifPresent(mark -> controls.add(Map.entry(partition, mark)));
                continue;
            } else if (since.isAfter(Instant.EPOCH)) {
                new OlderPast(state, partition, store, cluster).keepBefore(since, lane);
            }
            Upgraded was = state.sound(partition, StoreKeys.upgraded(cluster)).orElse(lane.upgraded());
            if (!was.equals(Upgraded.NEVER)) {
                store.put(
                        StoreKeys.upgraded(cluster),
                        new Upgraded(
                                was.at(),
                                Instants.earlier(was.sumsUntil(), since),
                                Instants.earlier(was.teamsSince(), since)));
            }

            Stream.of(
                            new ControlRecord.Start(cluster, since),
                            Spans.coverageOf(store, cluster),
                            ClusterProgress.load(store, cluster, progress.clock())
                                    .watermark(partition))
                    .forEach(record -> controls.add(Map.entry(partition, record)));
        }
    }

    /** With the head of the log gone and no snapshot since, a rebuild would empty the books. */
    private void requireRecomputed(int partition, String cluster) {
        // An entry that is damaged may have been that of open books.
        Optional<ClusterEntry> was = state.sound(partition, StoreKeys.clusters().key(cluster));
        ClusterEntry recomputed =
                replay.store(partition).get(StoreKeys.clusters().key(cluster));
        if (was.map(entry -> entry.phase() == ClusterEntry.Phase.OPEN).orElse(true)
                && (recomputed == null
                        ? was.filter(ClusterEntry::isRetired).isEmpty()
                        : recomputed.phase() != ClusterEntry.Phase.OPEN && !recomputed.isRetired())) {
            throw Failure.outOfRange("the log has no whole snapshot of cluster " + cluster
                    + ": restart its ingester, let serve catch up, and try again");
        }
    }

    /** A cluster that is no longer heard from may have more days than the setting says. */
    private void requireAsLong(int partition, String cluster) {
        long days = state.sound(partition, StoreKeys.progress(cluster))
                .map(BookedDays::daysOf)
                .orElse(0L);
        if (days > config.retention().toDays()) {
            throw Failure.badInput("the books have " + days + " days of history, of which this would keep "
                    + config.retention().toDays()
                    + ": give the --history-days that serve has had, or --change-settings if that is meant");
        }
    }

    /** The state is not written, so it must have no span of that time left. */
    private void requireLetGo(int partition, String cluster, Instant until) {
        Instant limit = state.sound(partition, StoreKeys.spanSweep(cluster))
                .map(sweep -> Instants.midnight(sweep.cut())
                        .minus(Duration.ofDays(sweep.phase() == SpanSweep.Phase.DONE ? 0 : 1)))
                .orElse(Instant.EPOCH);
        if (until.isAfter(limit)
                && state.sound(partition, StoreKeys.clusters().key(cluster))
                        .filter(ClusterEntry::isRetired)
                        .isEmpty()) {
            throw Failure.badInput("the books of cluster " + cluster
                    + " still hold spans of that window: give an earlier --until, or none");
        }
    }

    private void write(RebuildWriter out) {
        past.reconcile(spans, out::span);
        controls.forEach(control -> out.control(control.getKey(), control.getValue()));
        if (window.until() == null) {
            IntStream.range(0, tails.partitions())
                    .forEach(partition -> out.state(partition, state, stores.get(partition)));
            List.of(Topic.NAMESPACES, Topic.APPLICATIONS).forEach(table -> out.table(table, tables));
        }
    }

    private static Map<Integer, Long> stoppedAt(Admin admin, Tail.Opener tails) {
        String group = StreamsNames.group(tails.prefix());
        if (!await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
                .allMatch(description -> description.members().isEmpty())) {
            throw Failure.unavailable(
                    "stop every `podledger serve` first; one that was killed counts as running for 6 s more");
        }
        var offsets = new HashMap<Integer, Long>();
        await(admin.listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().requireStable(true))
                        .partitionsToOffsetAndMetadata())
                .forEach((partition, offset) -> {
                    if (partition.topic().equals(Topic.EVENTS.named(tails.prefix()))) {
                        offsets.put(partition.partition(), offset.offset());
                    }
                });
        return offsets;
    }

    private static <T> T await(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
