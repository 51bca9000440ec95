package io.podledger.ingest.kafka;

import io.podledger.model.Json;
import io.podledger.model.Problem;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import io.podledger.model.event.Lease;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.sample.Sampling;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A producer that stops for good at its first failed send, so that no heartbeat can vouch for a log with a hole. */
final class EventProducer implements AutoCloseable {
    /** Well under a broker's default limit. A larger event would fail on every try, and stop the whole cluster. */
    private static final int MAX_EVENT_BYTES = 256 * 1024;

    private final KafkaProducer<String, byte[]> producer;
    private final String prefix;
    private final PublishMetrics metrics;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    EventProducer(Map<String, Object> client, String prefix, PublishMetrics metrics) {
        this.producer = newProducer(client);
        this.prefix = prefix;
        this.metrics = metrics;
    }

    static KafkaProducer<String, byte[]> newProducer(Map<String, Object> client) {
        var config = new HashMap<String, Object>();
        config.put(ProducerConfig.LINGER_MS_CONFIG, 2);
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

    /** Returns the claim's offset, which is the epoch. */
    long claim(Event.Claim claim) throws InterruptedException {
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

    private Future<RecordMetadata> publish(ProducerRecord<String, byte[]> record, Consumer<Boolean> onResult) {
        try {
            check();
            return producer.send(record, (metadata, error) -> {
                onResult.accept(error == null);
                if (error != null && failure.compareAndSet(null, error)) {
                    producer.close(Duration.ZERO);
                }
            });
        } catch (KafkaException | IllegalStateException e) {
            onResult.accept(false);
            // The failure of an earlier send may have closed the producer under this one.
            check();
            throw e;
        }
    }

    private static RecordMetadata await(Future<RecordMetadata> sent) throws InterruptedException {
        try {
            return sent.get();
        } catch (ExecutionException e) {
            throw new KafkaException(e.getCause());
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }
}
