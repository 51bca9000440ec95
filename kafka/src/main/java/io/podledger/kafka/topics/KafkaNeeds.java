package io.podledger.kafka.topics;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import io.podledger.kafka.StreamsNames;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.resource.ResourceType;

/** The topics under a prefix, and who needs which rights once they exist. */
public record KafkaNeeds(String prefix) {

    /** Above the 5.5 MB that a namespace's entry can reach with all the names that it may use. A broker's default is 1 MB. */
    public static final int MAX_ENTRY_BYTES = 8 << 20;

    public enum User {
        INGEST,
        SERVE,
        WRITEBACK,
        /** A scheduler, or any other reader of the results. */
        CONSUMER,
        /** For replay, verify and export. */
        READER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record NeededTopic(String name, Map<String, String> config) {}

    /** With {@code prefixed}, it is for every name that begins so. */
    public record Acl(User user, ResourceType type, String name, boolean prefixed, List<AclOperation> operations) {

        boolean covers(String topic) {
            return type == ResourceType.TOPIC && (prefixed ? topic.startsWith(name) : topic.equals(name));
        }
    }

    public List<NeededTopic> topics() {
        return Stream.concat(
                        Stream.of(Topic.values())
                                .map(topic -> new NeededTopic(topic.named(prefix), new TreeMap<>(settings(topic)))),
                        changelogs().stream())
                .toList();
    }

    List<NeededTopic> changelogs() {
        var config = new TreeMap<>(Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                String.valueOf(MAX_ENTRY_BYTES)));
        return Stream.of(StreamsNames.LEDGER_STORE, StreamsNames.SAMPLES_STORE)
                .map(store -> new NeededTopic(StreamsNames.changelog(prefix, store), config))
                .toList();
    }

    public List<Acl> acls() {
        String group = StreamsNames.group(prefix);
        return Stream.of(
                        Stream.of(
                                onAll(User.INGEST, DESCRIBE, DESCRIBE_CONFIGS),
                                on(User.INGEST, Topic.EVENTS, WRITE),
                                on(User.INGEST, Topic.SAMPLES, WRITE),
                                on(User.INGEST, Topic.INGESTERS, READ, WRITE),
                                onAll(User.SERVE, DESCRIBE_CONFIGS, READ, WRITE),
                                new Acl(User.SERVE, ResourceType.GROUP, group, false, List.of(READ)),
                                new Acl(User.SERVE, ResourceType.TRANSACTIONAL_ID, group + "-", true, List.of(WRITE)),
                                on(User.WRITEBACK, Topic.EVENTS, DESCRIBE),
                                on(User.WRITEBACK, Topic.RECOMMENDATIONS, READ)),
                        Stream.of(
                                        Topic.NAMESPACES,
                                        Topic.APPLICATIONS,
                                        Topic.COMPLETIONS,
                                        Topic.HEARTBEATS,
                                        Topic.SPANS)
                                .map(topic -> on(User.CONSUMER, topic, READ)),
                        Stream.of(onAll(User.READER, READ)))
                .flatMap(some -> some)
                .toList();
    }

    /** As Kafka's tools write an operation or a type of resource, such as DescribeConfigs. */
    public static String nameOf(Enum<?> constant) {
        return Stream.of(constant.name().split("_", -1))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    private Acl on(User user, Topic topic, AclOperation... operations) {
        return new Acl(user, ResourceType.TOPIC, topic.named(prefix), false, List.of(operations));
    }

    private Acl onAll(User user, AclOperation... operations) {
        return new Acl(user, ResourceType.TOPIC, prefix, true, List.of(operations));
    }

    static Map<String, String> settings(Topic topic) {
        return switch (topic) {
            case EVENTS, COMPLETIONS -> kept(Duration.ofDays(400));
            case SPANS -> {
                var settings = new TreeMap<>(kept(Duration.ofDays(400)));
                settings.put(
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_COMPACT + "," + TopicConfig.CLEANUP_POLICY_DELETE);
                // A reader that misses a tombstone goes on counting a span that was taken back.
                settings.put(TopicConfig.DELETE_RETENTION_MS_CONFIG, millis(Duration.ofDays(400)));
                yield settings;
            }
            case REJECTED -> kept(Duration.ofDays(28));
            case HEARTBEATS -> kept(Duration.ofHours(1));
            case SAMPLES -> kept(Duration.ofDays(2));
            case NAMESPACES, APPLICATIONS, RECOMMENDATIONS, INGESTERS ->
                Map.of(
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_COMPACT,
                        // Only closed segments are compacted, and a new consumer reads all that is not.
                        TopicConfig.SEGMENT_MS_CONFIG,
                        millis(Duration.ofHours(1)));
        };
    }

    private static Map<String, String> kept(Duration time) {
        return Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                millis(time),
                TopicConfig.RETENTION_BYTES_CONFIG,
                "-1",
                TopicConfig.SEGMENT_MS_CONFIG,
                millis(time.toDays() > 7 ? Duration.ofDays(7) : time.dividedBy(2)));
    }

    private static String millis(Duration time) {
        return String.valueOf(time.toMillis());
    }
}
