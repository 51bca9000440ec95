package io.podledger.kafka.topics;

import static java.util.Objects.requireNonNull;

import io.podledger.kafka.Kafka;
import io.podledger.model.Failure;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The topics that the state stores are restored from. */
public final class Changelogs {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private record Described(int partitions, TopicSettings settings) {}

    private final Admin admin;
    private final Kafka kafka;

    private Changelogs(Admin admin, Kafka kafka) {
        this.admin = admin;
        this.kafka = kafka;
    }

    /** Creates those that are missing, and refuses one that would lose keys. Returns for how long they keep tombstones. */
    public static Duration prepare(Kafka kafka) {
        try (Admin admin = Admin.create(kafka.client())) {
            var changelogs = new Changelogs(admin, kafka);
            return new KafkaNeeds(kafka.prefix())
                    .changelogs().stream()
                            .map(changelogs::prepare)
                            .min(Comparator.naturalOrder())
                            .orElseThrow();
        } catch (KafkaException e) {
            throw Failure.unavailable(
                    "cannot use Kafka at " + Kafka.brokersOf(kafka.client()) + ": " + Failure.rootMessage(e));
        }
    }

    private Duration prepare(KafkaNeeds.NeededTopic needed) {
        String topic = needed.name();
        if (!TopicSetup.await(admin.listTopics().names()).contains(topic)) {
            create(topic, new TreeMap<>(needed.config()));
        }
        Described found = awaitKnown(topic);

        int partitions = found.partitions;
        String cleanup = found.settings.cleanup(topic);
        if (!cleanup.equals(TopicConfig.CLEANUP_POLICY_COMPACT)) {
            throw Failure.badInput(
                    "topic " + topic + " has cleanup.policy=" + cleanup
                            + ", so a restore would lack keys: set it to compact, and if records have expired, run `podledger rebuild`");
        } else if (partitions != kafka.partitions()) {
            throw Failure.badInput(
                    "topic " + topic + " has " + partitions + " partitions, and needs " + kafka.partitions());
        }
        return found.settings.tombstoneLife();
    }

    /** Each broker hears of a new topic a moment late. */
    private Described awaitKnown(String topic) {

        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                return new Described(
                        requireNonNull(TopicSetup.await(admin.describeTopics(List.of(topic))
                                                .allTopicNames())
                                        .get(topic))
                                .partitions()
                                .size(),
                        TopicSettings.of(admin, topic));
            } catch (KafkaException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }

    /** As Streams would. */
    private void create(String topic, Map<String, String> config) {
        kafka.client().forEach((name, value) -> {
            if (name.startsWith("topic.")) {
                config.put(name.substring("topic.".length()), value.toString());
            }
        });
        short replicas = Short.parseShort(kafka.client()
                .getOrDefault("replication.factor", kafka.replicas())
                .toString());
        TopicSetup.create(admin, List.of(new NewTopic(topic, kafka.partitions(), replicas).configs(config)));
    }
}
