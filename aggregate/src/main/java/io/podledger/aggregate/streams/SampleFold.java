package io.podledger.aggregate.streams;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.aggregate.advice.SampleAggregator;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.model.Failure;
import io.podledger.model.ProblemException;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives one partition's aggregator of samples. A fault in it is counted and passed over: the books go on. */
final class SampleFold {
    private static final Logger LOG = LoggerFactory.getLogger(SampleFold.class);

    private final SampleAggregator aggregator;
    private final int partition;
    private final Counter applied;
    private final Counter skipped;
    private final Counter failed;

    /** Most keys change once in a poll, so nothing is gained by holding writes back for the commit. */
    SampleFold(Store store, StoreReader ledger, Shard shard, Outputs outputs, MeterRegistry meters) {
        aggregator = new SampleAggregator(store, ledger, shard, outputs);
        partition = shard.partition();
        applied = meters.counter("podledger.samples.records", "result", "applied");
        skipped = meters.counter("podledger.samples.records", "result", "skipped");
        failed = meters.counter("podledger.samples.records", "result", "failed");
    }

    void apply(byte @Nullable [] value, long offset) {
        try {
            aggregator.apply(EventCodec.decodeSampling(value));
            applied.increment();
        } catch (ProblemException e) {
            skipped.increment();
            LOG.warn("Skipped a record of samples: partition={} offset={} problem={}", partition, offset, e.problem());
        } catch (RuntimeException e) {
            passOver(e, offset);
        }
    }

    void observe(Event event, long offset) {
        try {
            aggregator.observe(event);
        } catch (RuntimeException e) {
            passOver(e, offset);
        }
    }

    private void passOver(RuntimeException error, long offset) {
        if (error instanceof KafkaException
                || (error instanceof Failure newer && newer.cause() == Failure.Cause.BAD_INPUT)) {
            // The transaction that the books are in has failed, or a newer release has written the record.
            throw error;
        }
        failed.increment();
        // One fault is likely to recur with every poll.
        if (Long.bitCount((long) failed.count()) == 1) {
            LOG.warn(
                    "Samples and advice are falling behind, and the books go on: partition={} offset={} failures={} cause={}",
                    partition,
                    offset,
                    (long) failed.count(),
                    error.toString());
        }
    }
}
