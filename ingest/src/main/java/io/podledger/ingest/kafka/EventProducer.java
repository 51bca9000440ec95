package io.podledger.ingest.kafka;

import io.podledger.model.Json;
import io.podledger.model.Problem;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.Lease;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.KubeObject;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A producer that waits out an absent Kafka. It stops for good at its first failed send, so that no heartbeat can vouch for a log with a hole. */
final class EventProducer implements AutoCloseable {
    /** Well under a broker's default limit. A larger event would fail on every try, and stop the whole cluster. */
    private static final int MAX_EVENT_BYTES = 256 * 1024;

    private static final Duration LONGEST_OUTAGE = Duration.ofHours(6);
    private static final int WAIT_MILLIS = 1000;

    /** Long enough to write what the publisher has gathered. */
    private static final int LINGER_MILLIS = 10;

    private final Runnable whileWaiting;
    private final long waitMillis;
    private final Backlog backlog = new Backlog(System::nanoTime);
    private final KafkaProducer<String, byte[]> producer;
    private final String prefix;
    private final PublishMetrics metrics;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    /** It gives up on Kafka within a minute. */
    EventProducer(Map<String, Object> client, String prefix, PublishMetrics metrics) {
        this(
                newProducer(client),
                prefix,
                metrics,
                () -> {
                    throw new KafkaException("Kafka does not answer");
                },
                TimeUnit.MINUTES.toMillis(1));
    }

    /** While Kafka keeps it waiting, it runs that once a second, which may throw to end the wait. */
    static EventProducer patient(
            Map<String, Object> client, String prefix, PublishMetrics metrics, Runnable whileWaiting) {
        var config = new HashMap<>(client);
        config.putIfAbsent(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) LONGEST_OUTAGE.toMillis());
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, WAIT_MILLIS);
        return new EventProducer(newProducer(config), prefix, metrics, whileWaiting, WAIT_MILLIS);
    }

    private EventProducer(
            KafkaProducer<String, byte[]> producer,
            String prefix,
            PublishMetrics metrics,
            Runnable whileWaiting,
            long waitMillis) {
        this.producer = producer;
        this.whileWaiting = whileWaiting;
        this.waitMillis = waitMillis;
        this.prefix = prefix;
        this.metrics = metrics;
    }

    static KafkaProducer<String, byte[]> newProducer(Map<String, Object> client) {
        var config = new HashMap<String, Object>();
        config.put(ProducerConfig.LINGER_MS_CONFIG, LINGER_MILLIS);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
        config.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 16L << 20);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
        config.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 15_000);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 30_000);
        config.putAll(client);
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        return new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
    }

    /** Returns the claim's offset. */
    long claim(Event.EpochClaim claim) throws InterruptedException {
        return await(publish(0, claim)).offset();
    }

    void lease(Lease lease) {
        var unused = publish(lease);
    }

    void leaseAndWait(Lease lease) throws InterruptedException {
        await(publish(lease));
    }

    void send(int partition, Event event) {
        var unused = publish(partition, event);
    }

    void send(int partition, Sampling.Poll poll) {
        var unused = publish(
                new ProducerRecord<>(Topic.SAMPLES.named(prefix), partition, poll.key(), Json.write(poll)),
                success -> {});
    }

    /** Throws KafkaException unless all that was sent has arrived. */
    void flush() {
        producer.flush();
        check();
    }

    /** Throws KafkaException if a send has failed. */
    void check() {
        Exception error = failure.get();
        if (error != null) {
            throw new KafkaException(error);
        }
    }

    private Future<RecordMetadata> publish(Lease lease) {
        return publish(
                new ProducerRecord<>(Topic.INGESTERS.named(prefix), 0, lease.cluster(), Json.write(lease)),
                success -> {});
    }

    private Future<RecordMetadata> publish(int partition, Event event) {
        byte[] value = Json.write(event);
        if (value.length > MAX_EVENT_BYTES && event instanceof Event.Seen seen) {
            KubeObject stub =
                    seen.object().stub(new Problem("", "its facts take more than " + MAX_EVENT_BYTES + " bytes"));
            value = Json.write(new Event.Seen(seen.cluster(), seen.epoch(), seen.observedAt(), seen.action(), stub));
        }
        return publish(
                new ProducerRecord<>(Topic.EVENTS.named(prefix), partition, event.key(), value),
                success -> metrics.count(event, success));
    }

    /** Whether records have waited for a while, with none taken. Any thread may ask. */
    boolean isHeldUp() {
        return backlog.isHeldUp();
    }

    /** Throws KafkaException for a partition that alone takes nothing, as when its batch is too large to go or to split. */
    void requireProgress() {
        backlog.stuck().ifPresent(partition -> {
            throw new KafkaException(partition + " takes no records, though Kafka answers");
        });
    }

    private static TopicPartition partitionOf(ProducerRecord<?, ?> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    private Future<RecordMetadata> publish(ProducerRecord<String, byte[]> record, Consumer<Boolean> onResult) {
        backlog.sent(partitionOf(record));
        try {
            while (true) {
                check();
                Optional<Future<RecordMetadata>> sent = offer(record, onResult);
                if (sent.isPresent()) {
                    return sent.get();
                }
                whileWaiting.run();
            }
        } catch (KafkaException | IllegalStateException e) {
            onResult.accept(false);
            // The failure of an earlier send may have closed the producer under this one.
            check();
            throw e;
        }
    }

    /** Empty if the buffer was full, or the topic unknown, for all of the wait. The record was then not taken, so it can be offered again. */
    private Optional<Future<RecordMetadata>> offer(ProducerRecord<String, byte[]> record, Consumer<Boolean> onResult) {
        Thread caller = Thread.currentThread();
        var refused = new AtomicBoolean();
        Future<RecordMetadata> sent = producer.send(record, (metadata, error) -> {
            if (error instanceof org.apache.kafka.common.errors.TimeoutException
                    && Thread.currentThread().equals(caller)) {
                refused.set(true);
                return;
            }
            backlog.answered(partitionOf(record));
            onResult.accept(error == null);
            if (error != null && failure.compareAndSet(null, error)) {
                producer.close(Duration.ZERO);
            }
        });
        return refused.get() ? Optional.empty() : Optional.of(sent);
    }

    private RecordMetadata await(Future<RecordMetadata> sent) throws InterruptedException {
        while (true) {
            try {
                return sent.get(waitMillis, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw new KafkaException(e.getCause());
            } catch (java.util.concurrent.TimeoutException e) {
                whileWaiting.run();
            }
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }
}
