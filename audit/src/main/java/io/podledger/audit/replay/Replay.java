package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.Engine;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Folds a log in memory, through the same ledger as the service. */
public final class Replay {
    /** A watch that fails is reported a little later, with the time at which it was last heard. */
    private static final Duration LOOK_AHEAD = Duration.ofMinutes(1);

    private final List<MemoryStore> stores = new ArrayList<>();
    private final List<Engine> engines = new ArrayList<>();
    private final Provenance.Recorder recorder;

    Replay(int partitions, LedgerConfig config, IntFunction<Outputs> outputs) {
        recorder = new Provenance.Recorder(partitions);
        for (int partition = 0; partition < partitions; partition++) {
            stores.add(new MemoryStore());
            engines.add(new Engine(
                    stores.get(partition), Shard.of(partition, partitions), config, outputs.apply(partition)));
        }
    }

    /** The books, and the part of the log that they were computed from. */
    public record Result(QueryRouter router, Provenance provenance) {}

    /** Reads only as far as a question about {@code until} needs, so that its answer stays the same as the log grows. */
    public static Result run(EventLog log, LedgerConfig config, @Nullable String cluster, @Nullable Instant until) {
        return fold(log, config, cluster, until).result();
    }

    static Replay fold(EventLog log, LedgerConfig config, @Nullable String cluster, @Nullable Instant until) {
        var replay = new Replay(log.partitions(), config, partition -> Outputs.NOWHERE);
        Set<Integer> passed = ConcurrentHashMap.newKeySet();
        new ParallelLog(log, Runtime.getRuntime().availableProcessors())
                .read(
                        entry -> {
                            if (!passed.contains(entry.partition())) {
                                Optional<Event> event = replay.apply(entry);
                                if (until != null
                                        && event.filter(applied ->
                                                        applied.observedAt().isAfter(until.plus(LOOK_AHEAD))
                                                                && applied instanceof Event.Heartbeat)
                                                .isPresent()
                                        && replay.hasPassed(entry.partition(), cluster, until.plus(LOOK_AHEAD))
                                        && !replay.canStillChange(entry.partition(), cluster, until)) {
                                    passed.add(entry.partition());
                                }
                            }
                        },
                        partition -> !passed.contains(partition));
        return replay;
    }

    /** Once only. */
    Result result() {
        Instant end = IntStream.range(0, engines.size())
                .boxed()
                .flatMap(partition -> clocks(partition, null))
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> Failure.outOfRange("the log has no events of any cluster"));
        List<Replica> replicas = IntStream.range(0, engines.size())
                .mapToObj(partition -> new Replica(partition, committed(partition), new MemoryStore(), null))
                .toList();
        return new Result(
                new QueryRouter(Partitions.of(replicas, Partitioner::partitionOf), InstantSource.fixed(end)), finish());
    }

    /** Whether the books of that cluster, or of all that it has met, begin no later than that. */
    boolean opensBy(@Nullable String only, Instant time) {
        return engines.stream().map(Engine::store).allMatch(store -> {
            List<ProgressEntry> clusters = store.rows(StoreKeys.clusters()).stream()
                    .filter(row -> only == null || only.equals(row.name()))
                    .map(row -> requireNonNull(store.get(StoreKeys.progress(row.name()))))
                    .toList();
            return !clusters.isEmpty()
                    && clusters.stream()
                            .allMatch(progress -> progress.opened() != null
                                    && !progress.opened().isAfter(time));
        });
    }

    Optional<Event> apply(Tail.Entry entry) {
        recorder.add(entry);
        Engine engine = engines.get(entry.partition());
        return engine.hasApplied(entry.value(), entry.offset())
                ? Optional.empty()
                : engine.apply(entry.key(), entry.value(), entry.offset());
    }

    /** With all that has been applied written to it, and published. */
    MemoryStore committed(int partition) {
        engines.get(partition).commit();
        return stores.get(partition);
    }

    Provenance finish() {
        return recorder.finish();
    }

    private boolean hasPassed(int partition, @Nullable String cluster, Instant time) {
        return clocks(partition, cluster)
                .min(Comparator.naturalOrder())
                .filter(time::isBefore)
                .isPresent();
    }

    /** A gap that began before that time is provisional until it is well over: changes are booked in it, or it proves to be a leap of the clock. */
    private boolean canStillChange(int partition, @Nullable String only, Instant time) {
        StoreReader store = engines.get(partition).store();
        return store.rows(StoreKeys.clusters()).stream()
                .filter(row -> (only == null || only.equals(row.name()))
                        && !row.value().isRetired())
                .anyMatch(row -> {
                    Instant settled = requireNonNull(store.get(StoreKeys.progress(row.name())))
                            .clock()
                            .minus(LOOK_AHEAD.multipliedBy(2));
                    return BlindTime.earliest(BlindTime.recorded(store, row.name(), settled.plusMillis(1)), row.value())
                            .filter(since -> !since.isAfter(time))
                            .isPresent();
                });
    }

    // A retired cluster's clock stands still. One that has not synced yet counts as being at the very start.
    private Stream<Instant> clocks(int partition, @Nullable String only) {
        StoreReader store = engines.get(partition).store();
        List<Row<ClusterEntry>> clusters = store.rows(StoreKeys.clusters()).stream()
                .filter(row -> only == null || only.equals(row.name()))
                .toList();
        boolean anyActive = clusters.stream().anyMatch(row -> !row.value().isRetired());
        return clusters.stream()
                .filter(row -> !anyActive || !row.value().isRetired())
                .map(row -> row.value().phase() == ClusterEntry.Phase.OPEN
                        ? requireNonNull(store.get(StoreKeys.progress(row.name())))
                                .clock()
                        : Instant.EPOCH);
    }
}
