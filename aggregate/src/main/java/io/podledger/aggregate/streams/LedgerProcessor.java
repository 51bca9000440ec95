package io.podledger.aggregate.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.kafka.StreamsNames;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.event.Event;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Correction;
import io.podledger.model.output.Rejection;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Drives one partition's engine and its aggregator of samples. */
final class LedgerProcessor implements Processor<byte[], byte[], String, LedgerProcessor.Outgoing> {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerProcessor.class);

    /** An application's key would hash elsewhere, so every record names its partition. */
    record Outgoing(int partition, @Nullable Versioned value) {}

    /** A task that aborts is made anew, and all this with it. */
    private final class Task {
        final ProcessorContext<String, Outgoing> context;
        final CommitPacer pacer;
        final CommitHook commits;
        final Tasks.Views views;
        private final Shard shard;
        private final Store store;
        private final Store sampleStore;
        private final Outputs outputs;
        private final Skips skips = new Skips();
        private @Nullable Engine engine;
        private SampleFold samples;
        private @Nullable UpgradingStore upgrading;
        private @Nullable Cancellable upgradeTimer;

        Task(ProcessorContext<String, Outgoing> context) {
            this.context = context;
            shard = Shard.of(context.taskId().partition(), partitions);
            outputs = outputsOf(context, shard.partition());
            views = tasks.start(shard.partition());
            store = new TaskStorage(context.getStateStore(StreamsNames.LEDGER_STORE), views.ledger());
            sampleStore = new TaskStorage(context.getStateStore(StreamsNames.SAMPLES_STORE), views.samples());
            samples = new SampleFold(sampleStore, store, shard, outputs, meters);
            pacer = new CommitPacer(context);
            commits = CommitHook.beforeCommit(context, this::beforeCommit);
            upgrading = UpgradingStore.of(
                    store, upgrades.find(store, shard, config, outputs).orElse(null));
            if (upgrading == null) {
                var unused = engine();
            } else {
                LOG.info("Upgrading the state of an earlier release: partition={}", shard.partition());
                tasks.upgrading(shard.partition(), upgrading.progress());
                upgradeTimer =
                        context.schedule(Duration.ofMillis(1), PunctuationType.WALL_CLOCK_TIME, now -> upgrade());
            }
        }

        void take(Record<byte[], byte[]> record) {
            working();
            RecordMetadata source = context.recordMetadata().orElseThrow();
            var urgency = CommitPacer.Urgency.NOBODY;
            if (source.topic().equals(samplesTopic)) {
                samples.apply(record.value(), source.offset());
            } else if (upgrading != null) {
                upgrading.hold(record.key(), record.value(), source.offset());
            } else {
                urgency = CommitPacer.Urgency.of(
                        apply(record.key(), record.value(), source.offset()).orElse(null));
            }
            pacer.processed(urgency);
        }

        void close() {
            if (upgradeTimer != null) {
                upgradeTimer.cancel();
            }
            pacer.rest();
            commits.clearCache();
            tasks.stop(shard.partition(), views);
        }

        private void working() {
            if (commits.takeCommitted()) {
                views.committed();
            }
            commits.worked();
        }

        /** Returns the event if it counted. */
        private Optional<Event> apply(byte @Nullable [] key, byte @Nullable [] value, long offset) {
            if (engine().hasApplied(value, offset)) {
                skips.note(shard.partition(), offset);
                return Optional.empty();
            }
            Optional<Event> counted = engine().apply(key, value, offset);
            counted.ifPresent(event -> samples.observe(event, offset));
            events.increment();
            return counted;
        }

        /** Only once the store has today's layout. */
        private Engine engine() {
            if (engine == null) {
                engine = new Engine(store, shard, config, outputs, () -> tasks.shareOf(Engine.CACHE_BYTES));
                samples = new SampleFold(sampleStore, engine.store(), shard, outputs, meters);
            }
            return engine;
        }

        private void upgrade() {
            if (upgrading == null) {
                // By now its last step has been committed.
                requireNonNull(upgradeTimer).cancel();
                tasks.upgrading(shard.partition(), null);
                LOG.info("The state has been upgraded: partition={}", shard.partition());
                return;
            }
            working();
            if (upgrading.advance(this::apply)) {
                tasks.upgrading(shard.partition(), upgrading.progress());
            } else {
                upgrading = null;
            }
            context.commit();
        }

        private void beforeCommit() {
            pacer.rest();
            if (engine != null) {
                engine.commit();
            }
        }
    }

    /** The group's offsets have expired or been reset, and the log comes again from its start. */
    private final class Skips {
        private boolean told;

        void note(int partition, long offset) {
            meters.counter("podledger.ledger.repeated").increment();
            if (!told) {
                LOG.warn(
                        "The log is being read again, and what the books have already is passed over: partition={} offset={}",
                        partition,
                        offset);
            }
            told = true;
        }
    }

    private final String samplesTopic;
    private final int partitions;
    private final LedgerConfig config;
    private final MeterRegistry meters;
    private final RunMeters runs;
    private final Tasks tasks;
    private final StoreUpgrade.Finder upgrades;
    private final Counter events;
    private @Nullable Task task;

    LedgerProcessor(
            String samplesTopic,
            int partitions,
            LedgerConfig config,
            MeterRegistry meters,
            RunMeters runs,
            Tasks tasks,
            StoreUpgrade.Finder upgrades) {
        this.upgrades = upgrades;
        this.samplesTopic = samplesTopic;
        this.config = config;
        this.partitions = partitions;
        this.meters = meters;
        this.runs = runs;
        this.tasks = tasks;
        this.events = meters.counter("podledger.ledger.events");
        Stream.of("applied", "skipped", "failed")
                .forEach(result -> meters.counter("podledger.samples.records", "result", result));
    }

    @Override
    public void init(ProcessorContext<String, Outgoing> context) {
        task = new Task(context);
    }

    private Outputs outputsOf(ProcessorContext<String, Outgoing> context, int partition) {
        return new Outputs() {
            @Override
            public void corrected(String cluster, Correction correction) {
                note(cluster, correction);
            }

            @Override
            public void publish(Topic topic, String key, @Nullable Versioned value) {
                if (value instanceof Rejection rejection) {
                    note(rejection);
                } else if (value instanceof Completion run) {
                    runs.count(run);
                }
                context.forward(
                        new Record<>(key, new Outgoing(partition, value), context.currentSystemTimeMs()), topic.name());
            }
        };
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        requireNonNull(task).take(record);
    }

    /** A task that fails is closed with no commit, and may be started again. */
    @Override
    public void close() {
        if (task != null) {
            task.close();
        }
    }

    private void note(String cluster, Correction correction) {
        meters.counter(
                        "podledger.ledger.corrections",
                        "cluster",
                        cluster,
                        "cause",
                        correction.cause().name().toLowerCase(Locale.ROOT))
                .increment();
        String what = switch (correction.cause()) {
            case GAP -> "Changes in a blind interval have been booked when they happened";
            case RECOUNT -> "Sums differed from their objects, and have been repaired";
            case CLOCK -> "Ingest's clock had leapt ahead, and the books have been set back";
        };
        LOG.atLevel(correction.cause() == Correction.Cause.GAP ? Level.INFO : Level.WARN)
                .log("{}: cluster={} {}", what, cluster, new String(Json.write(correction), UTF_8));
    }

    private void note(Rejection rejection) {
        meters.counter(
                        "podledger.ledger.rejected",
                        "cluster",
                        requireNonNullElse(rejection.cluster(), ""),
                        "kind",
                        requireNonNullElse(rejection.kind(), ""))
                .increment();
        LOG.warn("Rejected: {}", new String(Json.write(rejection), UTF_8));
    }
}
