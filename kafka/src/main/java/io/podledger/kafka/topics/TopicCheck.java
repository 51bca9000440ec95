package io.podledger.kafka.topics;

import static io.podledger.kafka.topics.TopicSetup.await;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.kafka.topics.KafkaNeeds.Acl;
import io.podledger.kafka.topics.KafkaNeeds.NeededTopic;
import io.podledger.model.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Compares a Kafka with what podledger needs of it. It changes nothing. */
public final class TopicCheck {

    /** Unless it is {@code fatal}, podledger runs all the same. */
    public record Finding(String resource, boolean fatal, String problem) {}

    private final Admin admin;
    private final KafkaNeeds needs;
    private final List<Acl> acls;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable Integer partitions;

    private TopicCheck(Admin admin, KafkaNeeds needs, List<Acl> acls, @Nullable Integer partitions) {
        this.admin = admin;
        this.needs = needs;
        this.acls = acls;
        this.partitions = partitions;
    }

    /** With a user, only its topics, and whether the client has its rights. What is fatal comes first. */
    public static List<Finding> of(
            Map<String, Object> client,
            KafkaNeeds needs,
            KafkaNeeds.@Nullable User user,
            @Nullable Integer partitions) {
        List<Acl> acls = needs.acls().stream().filter(acl -> acl.user() == user).toList();
        return TopicSetup.with(client, admin -> new TopicCheck(admin, needs, acls, partitions).run());
    }

    private List<Finding> run() {
        needs.topics().stream()
                .filter(topic -> acls.isEmpty() || !operationsOn(topic.name()).isEmpty())
                .forEach(this::check);
        acls.stream().filter(acl -> acl.type() != ResourceType.TOPIC).forEach(this::probe);
        return findings.stream()
                .sorted(Comparator.comparing(finding -> !finding.fatal))
                .toList();
    }

    private List<AclOperation> operationsOn(String topic) {
        return acls.stream()
                .filter(acl -> acl.covers(topic))
                .flatMap(acl -> acl.operations().stream())
                .toList();
    }

    private void check(NeededTopic needed) {
        String name = needed.name();
        try {
            TopicDescription found = requireNonNull(await(admin.describeTopics(
                                    List.of(name), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                            .allTopicNames())
                    .get(name));
            Set<AclOperation> allowed = found.authorizedOperations();
            operationsOn(name).stream()
                    .filter(operation -> !allowed.contains(operation))
                    .forEach(operation -> note(name, true, "this user lacks " + KafkaNeeds.nameOf(operation)));
            partitions = requireNonNullElse(partitions, found.partitions().size());
            if (found.partitions().size() != partitions) {
                note(name, true, "has " + found.partitions().size() + " partitions, and needs " + partitions);
            }
            if (allowed.contains(AclOperation.DESCRIBE_CONFIGS)) {
                findings.addAll(compare(needs, needed, TopicSettings.of(admin, name)));
            } else if (acls.isEmpty()) {
                note(name, true, "its settings cannot be checked without DescribeConfigs");
            }
        } catch (KafkaException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                note(name, true, "is missing");
            } else if (e.getCause() instanceof AuthorizationException) {
                note(name, true, "this user has no right to it");
            } else {
                throw e;
            }
        }
    }

    static List<Finding> compare(KafkaNeeds needs, NeededTopic needed, TopicSettings settings) {
        var found = new ArrayList<Finding>();
        needed.config().forEach((setting, wanted) -> {
            String actual = settings.text(setting).orElse(null);
            boolean enough = switch (setting) {
                case TopicConfig.RETENTION_MS_CONFIG,
                        TopicConfig.DELETE_RETENTION_MS_CONFIG,
                        TopicConfig.MAX_MESSAGE_BYTES_CONFIG ->
                    settings.limit(setting).orElse(Long.MAX_VALUE) >= Long.parseLong(wanted);
                case TopicSettings.PREFERENCE -> true;
                default -> wanted.equals(actual);
            };
            boolean fatal = switch (setting) {
                case TopicConfig.RETENTION_MS_CONFIG, TopicConfig.DELETE_RETENTION_MS_CONFIG -> false;
                case TopicConfig.RETENTION_BYTES_CONFIG -> needed.name().equals(Topic.EVENTS.named(needs.prefix()));
                default -> true;
            };
            if (actual == null && !setting.equals(TopicSettings.PREFERENCE)) {
                found.add(new Finding(
                        needed.name(),
                        setting.equals(TopicConfig.CLEANUP_POLICY_CONFIG),
                        "Kafka does not describe its " + setting + ", which should be " + wanted));
            } else if (!enough) {
                found.add(new Finding(needed.name(), fatal, "has " + setting + "=" + actual + ", not " + wanted));
            }
        });
        return found;
    }

    /** Kafka tells only whether these may be described, which any right to them implies. */
    private void probe(Acl acl) {
        KafkaFuture<?> described = acl.type() == ResourceType.GROUP
                ? admin.listConsumerGroupOffsets(acl.name()).all()
                : admin.describeTransactions(List.of(acl.name() + "check")).all();
        try {
            await(described);
        } catch (KafkaException e) {
            if (e.getCause() instanceof AuthorizationException) {
                note(acl.name(), true, "this user has no right to that " + KafkaNeeds.nameOf(acl.type()));
            } else if (!(e.getCause() instanceof TransactionalIdNotFoundException)) {
                throw e;
            }
        }
    }

    private void note(String resource, boolean fatal, String problem) {
        findings.add(new Finding(resource, fatal, problem));
    }
}
