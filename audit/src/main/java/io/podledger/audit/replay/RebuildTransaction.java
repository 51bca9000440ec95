package io.podledger.audit.replay;

import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.KafkaNeeds;
import java.time.Duration;
import java.util.HashMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** All of a rebuild's records, or none. Closing it without a commit aborts it. */
final class RebuildTransaction implements AutoCloseable {
    private static final int LONGEST_MILLIS = 15 * 60 * 1000;

    private final KafkaProducer<String, byte[]> producer;

    RebuildTransaction(Tail.Opener tails) {
        var config = new HashMap<>(tails.client());
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, StreamsNames.group(tails.prefix()) + "-rebuild");
        config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, LONGEST_MILLIS);
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, KafkaNeeds.MAX_ENTRY_BYTES);
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, 128 * 1024);
        producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        producer.initTransactions();
        producer.beginTransaction();
        // One that Ctrl-C left open would hold up all readers for its whole time.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> producer.close(Duration.ofSeconds(10))));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    void send(String topic, int partition, String key, byte @Nullable [] value) {
        producer.send(new ProducerRecord<>(topic, partition, key, value));
    }

    void commit() {
        producer.commitTransaction();
    }

    @Override
    public void close() {
        producer.close();
    }
}
