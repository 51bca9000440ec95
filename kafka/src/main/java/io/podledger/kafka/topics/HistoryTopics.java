package io.podledger.kafka.topics;

import static java.util.Objects.requireNonNull;

import io.podledger.kafka.Kafka;
import io.podledger.model.Failure;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topics from which the past is made again.
 *
 * @param id tells them from any others of their names
 * @param tombstoneLife for how long a reader may be away
 */
public record HistoryTopics(String id, Duration tombstoneLife) {

    public static final List<Topic> ALL = List.of(Topic.SPANS, Topic.COMPLETIONS);

    private static final Logger LOG = LoggerFactory.getLogger(HistoryTopics.class);

    /** Has them keep their records for as long as the history is kept, where this user may. */
    public static HistoryTopics prepare(Kafka kafka, Duration retention) {
        return TopicSetup.with(kafka.client(), admin -> {
            List<String> names =
                    ALL.stream().map(topic -> topic.named(kafka.prefix())).toList();
            names.forEach(name -> keepFor(admin, name, retention));
            Map<String, TopicDescription> described =
                    TopicSetup.await(admin.describeTopics(names).allTopicNames());
            return new HistoryTopics(
                    names.stream()
                            .map(name -> requireNonNull(described.get(name))
                                    .topicId()
                                    .toString())
                            .collect(Collectors.joining(" ")),
                    TopicSettings.of(admin, Topic.SPANS.named(kafka.prefix())).tombstoneLife());
        });
    }

    private static void keepFor(Admin admin, String topic, Duration retention) {
        long kept = TopicSettings.of(admin, topic)
                .limit(TopicConfig.RETENTION_MS_CONFIG)
                .orElse(Long.MAX_VALUE);
        if (kept >= retention.toMillis()) {
            return;
        }
        var longer = new AlterConfigOp(
                new ConfigEntry(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(retention.toMillis())),
                AlterConfigOp.OpType.SET);
        try {
            TopicSetup.await(admin.incrementalAlterConfigs(
                            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(longer)))
                    .all());
            LOG.info(
                    "A topic now keeps its records for as long as --history-days: topic={} retention.ms={}",
                    topic,
                    retention.toMillis());
        } catch (KafkaException e) {
            LOG.warn(
                    "A history file that is lost will come back shorter: raise the topic's retention.ms to {}: topic={} retention.ms={} cause={}",
                    retention.toMillis(),
                    topic,
                    kept,
                    Failure.rootMessage(e));
        }
    }
}
