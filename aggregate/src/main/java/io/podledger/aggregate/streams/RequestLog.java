package io.podledger.aggregate.streams;

import io.podledger.kafka.Partitioner;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.event.Event;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Puts requests on {@code events}, in the order in which they are sent. */
public final class RequestLog implements AutoCloseable {
    private static final int MOST_BYTES = 512 << 10;

    private final Map<String, Object> client;
    private final String topic;
    private final int partitions;
    private @Nullable Producer<String, byte[]> producer;

    public RequestLog(Map<String, Object> client, String prefix, int partitions) {
        this.client = client;
        this.topic = Topic.EVENTS.named(prefix);
        this.partitions = partitions;
    }

    /** It goes on trying in the background. Throws a Failure for one that is too large. */
    public CompletableFuture<Void> send(Event.Request request) {
        byte[] value = Json.write(request);
        if (value.length > MOST_BYTES) {
            throw Failure.badInput("the manifests' facts may have at most " + MOST_BYTES + " bytes");
        }
        var sent = new CompletableFuture<Void>();
        var unused = producer()
                .send(
                        new ProducerRecord<>(
                                topic, Partitioner.partitionOf(request.key(), partitions), request.key(), value),
                        (place, error) -> {
                            if (error == null) {
                                sent.complete(null);
                            } else {
                                sent.completeExceptionally(error);
                            }
                        });
        return sent;
    }

    // Made late: most instances are never asked.
    private synchronized Producer<String, byte[]> producer() {
        if (producer == null) {
            var config = new HashMap<>(client);
            config.put(ProducerConfig.LINGER_MS_CONFIG, 0);
            config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 1500);
            config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
            producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        }
        return producer;
    }

    @Override
    public synchronized void close() {
        if (producer != null) {
            producer.close(Duration.ofSeconds(2));
        }
    }
}
