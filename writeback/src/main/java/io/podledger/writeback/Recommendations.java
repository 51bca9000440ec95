package io.podledger.writeback;

import io.podledger.kafka.CatchUp;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.EventCodec;
import io.podledger.model.output.Recommendation;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** What the {@code recommendations} topic has for one cluster's VPAs. One thread only. */
final class Recommendations implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final KafkaConsumer<String, byte[]> consumer;

    private final String cluster;
    private final Map<String, List<Recommendation.ForVpa>> byWorkload = new HashMap<>();

    Recommendations(Writeback.Settings settings) {
        var config = new HashMap<>(settings.client());
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        consumer = new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer());
        List<TopicPartition> partitions = IntStream.range(0, settings.partitions())
                .mapToObj(i -> new TopicPartition(Topic.RECOMMENDATIONS.named(settings.prefix()), i))
                .toList();
        cluster = settings.cluster();
        consumer.assign(partitions);
    }

    /** Reads to the end, so that an old record is never written over a newer one. Returns them by the VPA's UID. */
    Map<String, List<Recommendation.ForVpa>> catchUp() {
        CatchUp.toEnd(consumer, TIMEOUT, this::apply);
        return byWorkload.values().stream()
                .flatMap(List::stream)
                .collect(Collectors.groupingBy(Recommendation.ForVpa::uid));
    }

    private void apply(ConsumerRecord<String, byte[]> record) {
        if (record.key() != null && record.key().startsWith(cluster + "/")) {
            byWorkload.remove(record.key());
            try {
                List<Recommendation.ForVpa> vpas =
                        EventCodec.decode(record.value(), Recommendation.class).writeback();
                if (!vpas.isEmpty()) {
                    byWorkload.put(record.key(), vpas);
                }
            } catch (ProblemException e) {
                // A tombstone, or not one of ours: either way there is nothing to write.
            }
        }
    }

    @Override
    public void close() {
        consumer.close(org.apache.kafka.clients.consumer.CloseOptions.timeout(Duration.ZERO));
    }
}
