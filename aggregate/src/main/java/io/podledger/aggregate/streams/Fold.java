package io.podledger.aggregate.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.ledger.Ledger;
import io.podledger.aggregate.ledger.Shard;
import io.podledger.aggregate.measure.SampleBook;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.Versioned;
import io.podledger.model.event.EventCodec;
import io.podledger.model.output.Rejection;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives one partition's ledger and its book of samples. */
final class Fold implements Processor<byte[], byte[], String, Fold.Outgoing> {
    private static final Logger LOG = LoggerFactory.getLogger(Fold.class);

    /** For all of a process's tasks together, of each store. */
    private static final long CACHED_BYTES = 16 << 20;

    /** An application's key would hash elsewhere, so every record names its partition. */
    record Outgoing(int partition, @Nullable Versioned value) {}

    private record Task(ProcessorContext<String, Outgoing> context, Pace pace, Ledger ledger, SampleBook samples) {}

    private final String samplesTopic;
    private final int partitions;
    private final Keeping keeping;
    private final MeterRegistry meters;
    private final Counter events;
    private final Counter samplesApplied;
    private final Counter samplesSkipped;
    private @Nullable Task task;

    Fold(String samplesTopic, int partitions, Keeping keeping, MeterRegistry meters) {
        this.samplesTopic = samplesTopic;
        this.keeping = keeping;
        this.partitions = partitions;
        this.meters = meters;
        this.events = meters.counter("podledger.ledger.events");
        this.samplesApplied = meters.counter("podledger.samples.records", "result", "applied");
        this.samplesSkipped = meters.counter("podledger.samples.records", "result", "skipped");
    }

    @Override
    public void init(ProcessorContext<String, Outgoing> context) {
        Shard shard = Murmur2.shard(context.taskId().partition(), partitions);
        var outputs = new Outbox((topic, key, value) -> {
            if (value instanceof Rejection rejection) {
                note(rejection);
            }
            context.forward(
                    new Record<>(key, new Outgoing(shard.partition(), value), context.currentSystemTimeMs()),
                    topic.name());
        });
        var books = new TaskStore(context.getStateStore(LedgerTopology.STORE), CACHED_BYTES / partitions);
        var samples = new TaskStore(context.getStateStore(LedgerTopology.SAMPLES_STORE), CACHED_BYTES / 4 / partitions);
        var pace = new Pace(context);
        task = new Task(
                context,
                pace,
                new Ledger(books, shard, keeping, outputs),
                new SampleBook(samples, books, shard, outputs));
        CommitHook.beforeCommit(context, () -> {
            pace.rest();
            outputs.flush();
            books.flush();
            samples.flush();
        });
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        Task running = requireNonNull(task);
        running.pace.worked();
        var source = running.context.recordMetadata().orElseThrow();
        if (!source.topic().equals(samplesTopic)) {
            running.ledger.apply(record.key(), record.value(), source.offset()).ifPresent(running.samples::observe);
            events.increment();
            return;
        }
        try {
            running.samples.apply(EventCodec.decodeSampling(record.value()));
            samplesApplied.increment();
        } catch (ProblemException e) {
            samplesSkipped.increment();
            LOG.warn(
                    "Skipped a record of samples: partition={} offset={} problem={}",
                    source.partition(),
                    source.offset(),
                    e.problem());
        }
    }

    /** A task that fails is closed with no commit, and may be started again. */
    @Override
    public void close() {
        if (task != null) {
            task.pace.rest();
        }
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
