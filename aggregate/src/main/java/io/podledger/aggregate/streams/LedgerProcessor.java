package io.podledger.aggregate.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.Engine;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.kafka.StreamsNames;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.output.Correction;
import io.podledger.model.output.Rejection;
import java.util.Locale;
import java.util.stream.Stream;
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
    private record Task(
            ProcessorContext<String, Outgoing> context,
            CommitPacer pacer,
            CommitHook commits,
            Tasks.Views views,
            Engine engine,
            SampleFold samples,
            Skips skips) {}

    /** The group's offsets have expired or been reset, and the log comes again from its start. */
    private final class Skips {
        private boolean told;

        void note(RecordMetadata source) {
            meters.counter("podledger.ledger.repeated").increment();
            if (!told) {
                LOG.warn(
                        "The log is being read again, and what the books have already is passed over: partition={} offset={}",
                        source.partition(),
                        source.offset());
            }
            told = true;
        }
    }

    private final String samplesTopic;
    private final int partitions;
    private final LedgerConfig config;
    private final MeterRegistry meters;
    private final Tasks tasks;
    private final Counter events;
    private @Nullable Task task;

    LedgerProcessor(String samplesTopic, int partitions, LedgerConfig config, MeterRegistry meters, Tasks tasks) {
        this.samplesTopic = samplesTopic;
        this.config = config;
        this.partitions = partitions;
        this.meters = meters;
        this.tasks = tasks;
        this.events = meters.counter("podledger.ledger.events");
        Stream.of("applied", "skipped", "failed")
                .forEach(result -> meters.counter("podledger.samples.records", "result", result));
    }

    @Override
    public void init(ProcessorContext<String, Outgoing> context) {
        Shard shard = Shard.of(context.taskId().partition(), partitions);
        var outputs = new Outputs() {
            @Override
            public void corrected(String cluster, Correction correction) {
                note(cluster, correction);
            }

            @Override
            public void publish(Topic topic, String key, @Nullable Versioned value) {
                if (value instanceof Rejection rejection) {
                    note(rejection);
                }
                context.forward(
                        new Record<>(key, new Outgoing(shard.partition(), value), context.currentSystemTimeMs()),
                        topic.name());
            }
        };
        Tasks.Views views = tasks.start(shard.partition());
        var engine = new Engine(
                new TaskStorage(context.getStateStore(StreamsNames.LEDGER_STORE), views.ledger()),
                shard,
                config,
                outputs,
                () -> tasks.shareOf(Engine.CACHE_BYTES));
        var sampleStorage = new TaskStorage(context.getStateStore(StreamsNames.SAMPLES_STORE), views.samples());
        var samples = new SampleFold(sampleStorage, engine.store(), shard, outputs, meters);
        var pacer = new CommitPacer(context);
        CommitHook commits = CommitHook.beforeCommit(context, () -> {
            pacer.rest();
            engine.commit();
        });
        task = new Task(context, pacer, commits, views, engine, samples, new Skips());
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Task running = requireNonNull(task);
        if (running.commits.takeCommitted()) {
            running.views.committed();
        }
        running.commits.worked();

        RecordMetadata source = running.context.recordMetadata().orElseThrow();
        if (source.topic().equals(samplesTopic)) {
            // Nobody waits for a sample, so it goes with the next commit whenever that is.
            running.samples.apply(record.value(), source);
            return;
        }
        running.pacer.worked();
        if (running.engine.hasApplied(record.value(), source.offset())) {
            running.skips.note(source);
        } else {
            running.engine
                    .apply(record.key(), record.value(), source.offset())
                    .ifPresent(event -> running.samples.observe(event, source));
            events.increment();
        }
    }

    /** A task that fails is closed with no commit, and may be started again. */
    @Override
    public void close() {
        if (task != null) {
            task.pacer.rest();
            task.commits.clearCache();
            tasks.stop(task.context.taskId().partition(), task.views);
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
