package io.podledger.kafka.topics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.kafka.Kafka;
import io.podledger.model.Failure;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the topics that are missing, and refuses those whose settings would spoil the books. */
public final class TopicSetup {
    public static final int DEFAULT_PARTITIONS = 4;

    private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
    private static final int TIMEOUT_MILLIS = 10_000;

    private final Admin admin;
    private final String prefix;

    private TopicSetup(Admin admin, String prefix) {
        this.admin = admin;
        this.prefix = prefix;
    }

    /** The partition count and the replication factor apply to new topics; absent, they take their defaults. */
    public static Kafka prepare(
            Map<String, Object> client, String prefix, @Nullable Integer partitions, @Nullable Short replicas) {
        return prepare(client, prefix, partitions, DEFAULT_PARTITIONS, replicas);
    }

    public static Kafka prepare(
            Map<String, Object> client,
            String prefix,
            @Nullable Integer partitions,
            int usualPartitions,
            @Nullable Short replicas) {
        TopicDescription events =
                with(client, admin -> new TopicSetup(admin, prefix).prepare(partitions, usualPartitions, replicas));
        return new Kafka(
                client,
                prefix,
                events.partitions().size(),
                events.partitions().get(0).replicas().size(),
                events.topicId().toString());
    }

    /** Throws a Failure where Kafka cannot be used. */
    static <T> T with(Map<String, Object> client, Function<Admin, T> work) {
        var config = new HashMap<>(client);
        config.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        config.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        String where = "Kafka at " + Kafka.brokersOf(client);
        try (Admin admin = Admin.create(config)) {
            return work.apply(admin);
        } catch (KafkaException e) {
            if (e.getCause() instanceof org.apache.kafka.common.errors.TimeoutException) {
                throw Failure.unavailable("cannot reach " + where + ": no answer in " + TIMEOUT_MILLIS / 1000
                        + " s; check --bootstrap-server and --kafka-config");
            } else if (e instanceof ConfigException) {
                throw Failure.badInput("--kafka-config: " + e.getMessage());
            }
            throw Failure.unavailable("cannot use " + where + ": " + Failure.rootMessage(e));
        }
    }

    private TopicDescription prepare(@Nullable Integer wanted, int usual, @Nullable Short replicas) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(3L * TIMEOUT_MILLIS);
        Set<Topic> asked = EnumSet.noneOf(Topic.class);
        // Another process may be creating them too, and brokers hear of a new topic a moment late.
        while (System.nanoTime() - deadline < 0) {
            Map<Topic, TopicDescription> existing = describe();
            int partitions = check(existing, wanted, usual);
            if (existing.size() == Topic.values().length) {
                checkRetention();
                awaitLeaders(partitions);
                return requireNonNull(existing.get(Topic.EVENTS));
            }
            create(
                    Arrays.stream(Topic.values())
                            .filter(topic -> !existing.containsKey(topic) && asked.add(topic))
                            .toList(),
                    partitions,
                    replicas);
        }
        throw Failure.unavailable("the topics " + prefix + "* were created, but Kafka does not list them");
    }

    private Map<Topic, TopicDescription> describe() {
        Set<String> names = await(admin.listTopics().names());
        List<Topic> present = Arrays.stream(Topic.values())
                .filter(topic -> names.contains(topic.named(prefix)))
                .toList();
        var described = admin.describeTopics(
                        present.stream().map(topic -> topic.named(prefix)).toList())
                .topicNameValues();
        var existing = new EnumMap<Topic, TopicDescription>(Topic.class);
        for (Topic topic : present) {
            try {
                existing.put(topic, await(requireNonNull(described.get(topic.named(prefix)))));
                checkCleanup(topic);
            } catch (KafkaException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                    throw e;
                }
                existing.remove(topic);
            }
        }
        return existing;
    }

    private int check(Map<Topic, TopicDescription> existing, @Nullable Integer wanted, int usual) {
        TopicDescription first = existing.values().stream().findFirst().orElse(null);
        if (first == null) {
            return requireNonNullElse(wanted, usual);
        }
        int partitions = first.partitions().size();
        if (wanted != null && wanted != partitions) {
            throw Failure.badInput("topic " + first.name() + " has " + partitions + " partitions, not " + wanted
                    + ", and that count is permanent: leave --partitions out, or use another --topic-prefix");
        }
        for (TopicDescription topic : existing.values()) {
            if (topic.partitions().size() != partitions) {
                throw Failure.badInput(
                        "topic " + topic.name() + " has " + topic.partitions().size() + " partitions and "
                                + first.name() + " has " + partitions + ": all must have the same number");
            }
        }
        return partitions;
    }

    // Compaction would drop a log's history, and deletion a table's quiet rows.
    private void checkCleanup(Topic topic) {
        String needed = KafkaNeeds.settings(topic).get(TopicConfig.CLEANUP_POLICY_CONFIG);
        String actual = TopicSettings.of(admin, topic.named(prefix)).cleanup(topic.named(prefix));
        if (!actual.equals(needed)) {
            throw Failure.badInput("topic " + topic.named(prefix) + " has cleanup.policy=" + actual
                    + ", which would lose records: it needs " + needed);
        }
    }

    /** A leader that is not ready refuses a producer's first batch; if it takes the second, the first is out of order for good. */
    private void awaitLeaders(int partitions) {
        await(admin.listOffsets(Stream.of(Topic.values())
                        .flatMap(topic -> IntStream.range(0, partitions)
                                .mapToObj(partition -> new TopicPartition(topic.named(prefix), partition)))
                        .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest())))
                .all());
    }

    private void checkRetention() {
        String events = Topic.EVENTS.named(prefix);
        TopicSettings settings = TopicSettings.of(admin, events);
        settings.limit(TopicConfig.RETENTION_BYTES_CONFIG).ifPresent(bytes -> {
            throw Failure.badInput("topic " + events + " has retention.bytes=" + bytes
                    + ", which can drop events before they are read: it needs -1");
        });
        settings.limit(TopicConfig.RETENTION_MS_CONFIG)
                .filter(retention -> retention < Duration.ofDays(30).toMillis())
                .ifPresent(retention -> LOG.warn(
                        "The past can be recomputed only while events are kept: topic={} retention.ms={}",
                        events,
                        retention));
    }

    private void create(List<Topic> topics, int partitions, @Nullable Short replicas) {
        create(
                admin,
                topics.stream()
                        .map(topic -> new NewTopic(
                                        topic.named(prefix), Optional.of(partitions), Optional.ofNullable(replicas))
                                .configs(new TreeMap<>(KafkaNeeds.settings(topic))))
                        .toList());
    }

    /** One that is refused is asked for again without what is only a preference. Throws a Failure for what the user can mend. */
    static void create(Admin admin, List<NewTopic> topics) {
        Map<String, KafkaFuture<Void>> created = admin.createTopics(topics).values();
        var again = new ArrayList<NewTopic>();
        for (NewTopic topic : topics) {
            try {
                await(requireNonNull(created.get(topic.name())));
            } catch (KafkaException e) {
                boolean refused = e.getCause() instanceof PolicyViolationException
                        || e.getCause() instanceof InvalidConfigurationException
                        || e.getCause() instanceof InvalidRequestException;
                if (e.getCause() instanceof AuthorizationException) {
                    throw Failure.badInput("topic " + topic.name()
                            + " is missing or hidden, and this user may not create it: it needs " + topic.configs()
                            + "; `podledger topics --print` lists the topics and ACLs to ask for");
                } else if (refused && topic.configs().remove(TopicSettings.PREFERENCE) != null) {
                    again.add(topic);
                } else if (refused) {
                    throw Failure.badInput("Kafka refuses to create topic " + topic.name() + " with " + topic.configs()
                            + ": " + Failure.rootMessage(e)
                            + "; have it made with what this Kafka allows, and run `podledger topics --check`");
                } else if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
        if (!again.isEmpty()) {
            create(admin, again);
        }
    }

    static <T extends @Nullable Object> T await(KafkaFuture<T> future) {
        try {
            return future.toCompletionStage().toCompletableFuture().join();
        } catch (CompletionException e) {
            throw new KafkaException(e.getCause());
        }
    }
}
