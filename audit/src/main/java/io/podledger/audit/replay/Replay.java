package io.podledger.audit.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.history.History;
import io.podledger.history.table.HistoryTables;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Folds a log through the same ledger as the service. Only the present is on the heap. */
public final class Replay {

    private final List<MemoryStore> stores = new ArrayList<>();
    private final List<Engine> engines = new ArrayList<>();
    private final Provenance.Recorder recorder;
    private final long[] firstOffsets;

    Replay(int partitions, LedgerConfig config, IntFunction<Outputs> outputs) {
        recorder = new Provenance.Recorder(partitions);
        firstOffsets = new long[partitions];
        Arrays.fill(firstOffsets, Long.MAX_VALUE);
        for (int partition = 0; partition < partitions; partition++) {
            stores.add(new MemoryStore());
            engines.add(new Engine(
                    stores.get(partition), Shard.of(partition, partitions), config, outputs.apply(partition)));
        }
    }

    /** The books, their past, which is on disk until this is closed, and the part of the log that they were computed from. */
    public record Result(QueryRouter router, HistoryTables tables, Provenance provenance)
            implements History, AutoCloseable {

        @Override
        public void close() {
            tables.close();
        }
    }

    /** Reads only until the time before {@code until} is final, so that the answer stays the same as the log grows. */
    public static Result run(EventLog log, LedgerConfig config, @Nullable String cluster, @Nullable Instant until) {
        HistoryTables tables = HistoryTables.temporary(log.partitions());
        try {
            return fold(log, config, tables::outputsOf, cluster, until).result(tables);
        } catch (RuntimeException e) {
            tables.close();
            throw e;
        }
    }

    static Replay fold(
            EventLog log,
            LedgerConfig config,
            IntFunction<Outputs> outputs,
            @Nullable String cluster,
            @Nullable Instant until) {
        var replay = new Replay(log.partitions(), config, outputs);
        Set<Integer> passed = ConcurrentHashMap.newKeySet();
        new ParallelLog(log, Runtime.getRuntime().availableProcessors())
                .read(
                        entry -> {
                            if (!passed.contains(entry.partition()) && replay.applyAndPasses(entry, cluster, until)) {
                                passed.add(entry.partition());
                            }
                        },
                        partition -> !passed.contains(partition));
        return replay;
    }

    /** Once only. */
    Result result(HistoryTables tables) {
        Instant end = IntStream.range(0, engines.size())
                .boxed()
                .flatMap(partition -> progress(partition, null))
                .map(ProgressEntry::clock)
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> Failure.outOfRange("the log has no events of any cluster"));
        List<Replica> replicas = IntStream.range(0, engines.size())
                .mapToObj(partition -> new Replica(partition, committed(partition), new MemoryStore(), null))
                .toList();
        tables.flush();
        return new Result(
                new QueryRouter(Partitions.of(replicas, Partitioner::partitionOf), InstantSource.fixed(end)),
                tables,
                finish());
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

    /** Returns whether that was a heartbeat which left the partition's past final beyond {@code until}, so that no more need be read. */
    boolean applyAndPasses(Tail.Entry entry, @Nullable String cluster, @Nullable Instant until) {
        boolean heartbeat =
                apply(entry).filter(Event.Heartbeat.class::isInstance).isPresent();
        return heartbeat && until != null && isFinalBeyond(entry.partition(), cluster, until);
    }

    Optional<Event> apply(Tail.Entry entry) {
        recorder.add(entry);
        firstOffsets[entry.partition()] = Math.min(firstOffsets[entry.partition()], entry.offset());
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

    StoreReader store(int partition) {
        return engines.get(partition).store();
    }

    boolean beganAfter(int partition, long offset) {
        return firstOffsets[partition] > offset;
    }

    Provenance finish() {
        return recorder.finish();
    }

    private boolean isFinalBeyond(int partition, @Nullable String cluster, Instant time) {
        return progress(partition, cluster)
                .map(progress -> requireNonNullElse(progress.finalUntil(), Instant.EPOCH))
                .min(Comparator.naturalOrder())
                .filter(time::isBefore)
                .isPresent();
    }

    /** A retired cluster's clock stands still. */
    private Stream<ProgressEntry> progress(int partition, @Nullable String only) {
        StoreReader store = store(partition);
        List<Row<ClusterEntry>> clusters = store.rows(StoreKeys.clusters()).stream()
                .filter(row -> only == null || only.equals(row.name()))
                .toList();
        boolean anyActive = clusters.stream().anyMatch(row -> !row.value().isRetired());
        return clusters.stream()
                .filter(row -> !anyActive || !row.value().isRetired())
                .map(row -> requireNonNull(store.get(StoreKeys.progress(row.name()))));
    }
}
