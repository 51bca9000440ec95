package io.podledger.ingest.kafka;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.ingest.Feed;
import io.podledger.ingest.Poller;
import io.podledger.kafka.Daemons;
import io.podledger.kafka.Partitioner;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.event.Sampling;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes polls, on a thread and a producer of its own, so that no event ever waits behind a sample. */
final class Sampler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);

    private final Ingester.Settings settings;
    private final Poller poller;
    private final MeterRegistry meters;
    private final KafkaProducer<String, byte[]> producer;
    private final ScheduledExecutorService thread = Daemons.named("sampler", 1);
    private long dueNanos = System.nanoTime();
    private boolean caughtUp;
    private boolean unsent;
    private Sampling.State lastState = Sampling.State.LIVE;

    Sampler(Ingester.Settings settings, Poller poller, MeterRegistry meters) {
        this.settings = settings;
        this.poller = poller;
        this.meters = meters;
        this.producer = EventProducer.newProducer(settings.client());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    void start(Feed feed, BooleanSupplier publishing, Consumer<Throwable> onFatal) {
        Runnable pollIfDue = () -> {
            if (System.nanoTime() - dueNanos >= 0 && publishing.getAsBoolean()) {
                if (!caughtUp) {
                    caughtUp = true;
                    feed.catchUp(this::poll);
                }
                poll();
            }
        };
        thread.scheduleWithFixedDelay(
                Daemons.guarded(pollIfDue, error -> {
                    // Closing pulls the producer from under a poll.
                    if (!thread.isShutdown()) {
                        onFatal.accept(error);
                    }
                }),
                0,
                200,
                TimeUnit.MILLISECONDS);
    }

    private void poll() {
        long next = System.nanoTime() + settings.metricsInterval().toNanos();
        var failure = new AtomicReference<@Nullable Exception>();
        try {
            poller.poll(record -> {
                dueNanos = next;
                // With Kafka away each send would wait its turn to fail, and the next poll is a better try.
                if (failure.get() == null) {
                    publish(record, failure);
                }
            });
            producer.flush();
        } catch (KafkaException e) {
            failure.set(e);
        }
        Exception error = failure.get();
        if (error != null && !thread.isShutdown()) {
            count("unsent");
            if (!unsent) {
                LOG.warn("Samples are not being published: {}", Failure.rootMessage(error));
            }
        }
        unsent = error != null;
    }

    private void publish(Sampling record, AtomicReference<@Nullable Exception> failure) {
        IntStream partitions = IntStream.of(Partitioner.partitionOf(record.key(), settings.partitions()));
        if (record instanceof Sampling.Poll poll) {
            partitions = IntStream.range(0, settings.partitions());
            note(poll.state());
        }
        byte[] value = Json.write(record);
        partitions.takeWhile(partition -> failure.get() == null).forEach(partition -> {
            var unused = producer.send(
                    new ProducerRecord<>(Topic.SAMPLES.named(settings.prefix()), partition, record.key(), value),
                    (metadata, error) -> failure.compareAndSet(null, error));
        });
    }

    private void note(Sampling.State state) {
        String name = state.name().toLowerCase(Locale.ROOT);
        count(name);
        if (state != lastState && state != Sampling.State.OFF) {
            LOG.info("The metrics API is {}", name);
        }
        lastState = state;
    }

    private void count(String result) {
        meters.counter("podledger.ingest.polls", "cluster", settings.cluster(), "result", result)
                .increment();
    }

    @Override
    public void close() {
        thread.shutdown();
        poller.flush();
        producer.close(Duration.ZERO);
    }
}
