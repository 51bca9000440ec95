package io.podledger.kafka.topics;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;

/** A topic's settings, as far as its broker describes them. Not every Kafka has them all. */
record TopicSettings(Config described) {
    /** Kafka's own default. */
    private static final Duration USUAL_TOMBSTONE_LIFE = Duration.ofDays(1);

    /** Only a preference: the books are right without it, and some services allow nobody to set it. */
    static final String PREFERENCE = TopicConfig.SEGMENT_MS_CONFIG;

    /** Throws KafkaException. */
    static TopicSettings of(Admin admin, String topic) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return new TopicSettings(requireNonNull(
                TopicSetup.await(admin.describeConfigs(List.of(resource)).all()).get(resource)));
    }

    Optional<String> text(String setting) {
        return Optional.ofNullable(described.get(setting))
                .map(ConfigEntry::value)
                .filter(value -> !value.isEmpty())
                // The two policies may be given in either order.
                .map(value -> Stream.of(value.split("\\s*,\\s*", -1)).sorted().collect(Collectors.joining(",")));
    }

    /** Empty where there is none, which a broker says with a negative number. */
    Optional<Long> limit(String setting) {
        return text(setting).filter(value -> value.matches("\\d{1,18}")).map(Long::valueOf);
    }

    Duration tombstoneLife() {
        return limit(TopicConfig.DELETE_RETENTION_MS_CONFIG)
                .map(Duration::ofMillis)
                .orElse(USUAL_TOMBSTONE_LIFE);
    }

    /** Throws a Failure where the broker does not say, since the wrong one loses records. */
    String cleanup(String topic) {
        return text(TopicConfig.CLEANUP_POLICY_CONFIG)
                .orElseThrow(() -> Failure.badInput("Kafka does not describe the cleanup.policy of topic " + topic
                        + ", so podledger cannot tell that it keeps its records"));
    }
}
