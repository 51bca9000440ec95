package io.podledger.aggregate.streams;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.query.Caveat;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.usage.Gauges;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.StreamsNames;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Topic;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the topology exactly once, and lets queries read what this instance has committed. */
public final class LedgerStreams implements Partitions, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerStreams.class);
    private static final Set<String> THREAD_METRICS = Set.of(
            "process-ratio",
            "commit-ratio",
            "commit-latency-avg",
            "commit-rate",
            "active-restoring-tasks",
            "standby-updating-tasks");

    private final KafkaStreams streams;
    private final StreamsSettings settings;
    private final Standbys standbys = new Standbys();
    private final Tasks tasks = new Tasks();

    private final LongRestores restores = new LongRestores(InstantSource.system());
    private final PollWatchdog polls;
    private final Admin admin;
    private final KafkaProbe kafka;
    private final OpenTransactions transactions;

    /** After a fatal error nothing more is processed. */
    public LedgerStreams(
            StreamsSettings settings,
            StoreUpgrade.Finder upgrades,
            MeterRegistry meters,
            RunMeters runs,
            Consumer<Throwable> onFatal) {
        this.settings = settings;
        streams = new KafkaStreams(
                LedgerTopology.build(
                        settings.prefix(),
                        settings.partitions(),
                        settings.ledgerConfig(),
                        meters,
                        runs,
                        tasks,
                        upgrades),
                settings.toConfig());
        polls = new PollWatchdog(() -> streams.metrics().values());
        admin = Admin.create(settings.client());
        kafka = new KafkaProbe(admin, Kafka.brokersOf(settings.client()));
        transactions = new OpenTransactions(admin, settings);
        streams.setStandbyUpdateListener(standbys);
        streams.setGlobalStateRestoreListener(restores);
        Counter rebalances = meters.counter("podledger.streams.rebalances");
        streams.setStateListener(
                (state, before) -> rebalances.increment(state == KafkaStreams.State.REBALANCING ? 1 : 0));
        streams.setUncaughtExceptionHandler(error -> {
            if (Stall.caused(error)) {
                LOG.warn(
                        "This machine or Kafka has stalled, and the events since the last commit are taken again: {}",
                        Failure.rootMessage(error));
                return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD;
            }
            onFatal.accept(error);
            return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    }

    @Override
    public List<String> troubles() {
        List<Integer> waiting = IntStream.range(0, count())
                .filter(partition -> !tasks.runs(partition) && owns(partition))
                .boxed()
                .toList();
        var restoring = new ArrayList<>(restores.troubles(waiting));
        restoring.addAll(tasks.upgrades().values());
        return kafka.trouble()
                .map(List::of)
                .orElseGet(() -> Stream.concat(
                                restoring.stream(), caveats().stream().map(Caveat::text))
                        .toList());
    }

    @Override
    public List<Caveat> caveats() {
        return transactions.trouble().map(text -> new Caveat(false, text, "")).stream()
                .toList();
    }

    public void start() {
        streams.start();
    }

    /** It has not stopped, and its loop still comes round to poll. */
    public boolean isAlive() {
        return !streams.state().hasStartedOrFinishedShuttingDown() && !polls.isStuck();
    }

    public String address() {
        return settings.address();
    }

    @Override
    public int count() {
        return settings.partitions();
    }

    @Override
    public int partitionOf(NamespaceKey key) {
        return Partitioner.partitionOf(key.toString(), count());
    }

    /** The address of the partition's owner, as of the last rebalance that this instance was in. */
    public Optional<String> owner(int partition) {
        return tasks.runs(partition)
                ? Optional.of(address())
                : holders(partition, StreamsMetadata::topicPartitions).findFirst();
    }

    public List<String> standbys(int partition) {
        return holders(partition, StreamsMetadata::standbyTopicPartitions).toList();
    }

    public boolean owns(int partition) {
        return owner(partition).filter(address()::equals).isPresent();
    }

    /** The addresses of all in the group, as of the last rebalance. */
    public List<String> instances() {
        return addresses(instance -> true).distinct().toList();
    }

    private Stream<String> holders(int partition, Function<StreamsMetadata, Set<TopicPartition>> held) {
        var events = new TopicPartition(Topic.EVENTS.named(settings.prefix()), partition);
        return addresses(instance -> held.apply(instance).contains(events));
    }

    private Stream<String> addresses(Predicate<StreamsMetadata> wanted) {
        try {
            return List.copyOf(streams.metadataForAllStreamsClients()).stream()
                    .filter(wanted)
                    .map(instance -> (instance.host().contains(":") ? "[" + instance.host() + "]" : instance.host())
                            + ":" + instance.port());
        } catch (InvalidStateStoreException | IllegalStateException e) {
            // It has not started, or is stopping.
            return Stream.empty();
        }
    }

    @Override
    public <T> T read(int partition, Function<Replica, T> query) {
        return read(partition, null, query);
    }

    /** The same partitions, with a standby copy answering where this instance is not the owner. */
    public Partitions orStandbys() {
        return new Partitions() {
            @Override
            public int count() {
                return LedgerStreams.this.count();
            }

            @Override
            public int partitionOf(NamespaceKey key) {
                return LedgerStreams.this.partitionOf(key);
            }

            @Override
            public <T> T read(int partition, Function<Replica, T> query) {
                return LedgerStreams.this.read(partition, standbys.lags().get(partition), query);
            }
        };
    }

    private <T> T read(int partition, @Nullable Long standbyLag, Function<Replica, T> query) {
        String upgrade = tasks.upgrades().get(partition);
        if (upgrade != null) {
            throw Failure.unavailable(upgrade);
        }
        try {
            boolean standby = standbyLag != null;
            return query.apply(new Replica(
                    partition,
                    tasks.reader(
                            partition, Tasks.Views::ledger, () -> store(StreamsNames.LEDGER_STORE, partition, standby)),
                    tasks.reader(
                            partition,
                            Tasks.Views::samples,
                            () -> store(StreamsNames.SAMPLES_STORE, partition, standby)),
                    standbyLag));
        } catch (InvalidStateStoreException e) {
            throw moving(partition);
        } catch (IllegalStateException e) {
            // Streams says so when it is shutting down.
            throw streams.state().isRunningOrRebalancing() ? e : moving(partition);
        }
    }

    private ReadOnlyKeyValueStore<String, byte[]> store(String name, int partition, boolean standby) {
        var parameters = StoreQueryParameters.fromNameAndType(name, QueryableStoreTypes.<String, byte[]>keyValueStore())
                .withPartition(partition);
        return streams.store(standby ? parameters.enableStaleStores() : parameters);
    }

    private static Failure moving(int partition) {
        return Failure.unavailable("partition " + partition + " is being restored or moved");
    }

    /** The few of Streams' own thousands of metrics that tell how this instance is doing. */
    public List<Gauges.Point> gauges() {
        var points = new ArrayList<Gauges.Point>();
        points.add(
                new Gauges.Point("streams_running", List.of(), streams.state() == KafkaStreams.State.RUNNING ? 1 : 0));
        standbys.lags()
                .forEach((partition, lag) -> points.add(new Gauges.Point(
                        "standby_lag_records", List.of("partition", partition.toString()), (double) lag)));
        metrics().forEach(metric -> {
            MetricName name = metric.name;
            Map<String, String> tags = name.tags();
            if (name.name().equals("records-lag") && PollWatchdog.isOfAMainConsumer(name)) {
                points.add(new Gauges.Point(
                        "lag_records",
                        List.of(
                                "topic",
                                String.valueOf(tags.get("topic")).endsWith("events") ? "events" : "samples",
                                "partition",
                                String.valueOf(tags.get("partition"))),
                        metric.value));
            } else if (THREAD_METRICS.contains(name.name())
                    && name.group().matches("stream-(thread|state-updater)-metrics")) {
                points.add(new Gauges.Point(
                        "streams_" + name.name().replace('-', '_'),
                        List.of("thread", String.valueOf(tags.get("thread-id")).replaceFirst(".*-", "")),
                        metric.value));
            }
        });
        return points;
    }

    private record MetricValue(MetricName name, double value) {}

    private Stream<MetricValue> metrics() {
        return streams.metrics().values().stream()
                .filter(metric -> !metric.metricName().group().equals("stream-state-metrics"))
                .flatMap(metric -> metric.metricValue() instanceof Number value && Double.isFinite(value.doubleValue())
                        ? Stream.of(new MetricValue(metric.metricName(), value.doubleValue()))
                        : Stream.empty());
    }

    /** Leaves the group, so that the others take over without waiting for its session to run out. */
    @Override
    public void close() {
        admin.close(Duration.ZERO);
        streams.close(org.apache.kafka.streams.CloseOptions.timeout(Duration.ofSeconds(20))
                .withGroupMembershipOperation(
                        org.apache.kafka.streams.CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
}
