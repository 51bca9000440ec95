package io.podledger.cli.topics;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.KafkaOptions;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.render.Format;
import io.podledger.kafka.topics.KafkaNeeds;
import io.podledger.kafka.topics.TopicCheck;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "topics",
        description = "List the topics and ACLs to ask of a Kafka that someone else runs, or check them.",
        footer = {
            "Examples:",
            "  podledger topics --print --partitions 12 --replication-factor 3",
            "  podledger topics --print --strimzi my-cluster | kubectl apply -n kafka -f -",
            "  podledger topics --check --for serve --kafka-config serve.properties"
        })
public final class TopicsCommand implements Callable<Integer> {

    private record TopicLine(
            String name, int partitions, @Nullable Short replicas, Map<String, String> config) {}

    private record AclLine(String user, String type, String name, boolean prefixed, List<String> operations) {}

    private record Listed(String prefix, List<TopicLine> topics, List<AclLine> acls) {}

    private record Checked(boolean usable, List<TopicCheck.Finding> items) {}

    private final Console console;

    @Option(names = "--print", description = "List the topics and ACLs. This needs no Kafka.")
    private boolean print;

    @Option(
            names = "--strimzi",
            paramLabel = "KAFKA",
            description = "Print KafkaTopics and KafkaUsers, for the Kafka resource of this name.")
    private @Nullable String strimzi;

    @Option(names = "--check", description = "Say what is missing or wrong. Exits 1 if podledger could not run.")
    private boolean check;

    @Option(
            names = "--for",
            paramLabel = "USER",
            description =
                    "Only the ACLs of one of ${COMPLETION-CANDIDATES}. With --check: whether this client has them.")
    private KafkaNeeds.@Nullable User user;

    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private OutputOptions output;

    public TopicsCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        kafka.validate();
        var needs = new KafkaNeeds(kafka.brokers.prefix());
        if (print == check || (check && strimzi != null)) {
            throw Failure.badInput("ask one thing: --print, with or without --strimzi, or --check");
        } else if (check) {
            List<TopicCheck.Finding> findings = TopicCheck.of(kafka.brokers.client(), needs, user, kafka.partitions);
            var checked = new Checked(findings.stream().noneMatch(TopicCheck.Finding::fatal), findings);
            output.format.print(Json.tree(checked), new FindingsView(), console.out());
            return checked.usable ? Exit.OK : Exit.NEGATIVE;
        }
        JsonNode listed = Json.tree(list(needs));
        if (strimzi == null) {
            output.format.print(listed, new KafkaNeedsView(), console.out());
        } else {
            (output.format == Format.JSON ? Format.JSON : Format.YAML)
                    .print(StrimziResources.of(listed, strimzi), new KafkaNeedsView(), console.out());
        }
        return Exit.OK;
    }

    private Listed list(KafkaNeeds needs) {
        int partitions = requireNonNullElse(kafka.partitions, TopicSetup.DEFAULT_PARTITIONS);
        return new Listed(
                needs.prefix(),
                needs.topics().stream()
                        .map(topic -> new TopicLine(topic.name(), partitions, kafka.replicas, topic.config()))
                        .toList(),
                needs.acls().stream()
                        .filter(acl -> user == null || acl.user() == user)
                        .map(acl -> new AclLine(
                                acl.user().toString(),
                                KafkaNeeds.nameOf(acl.type()),
                                acl.name(),
                                acl.prefixed(),
                                acl.operations().stream()
                                        .map(KafkaNeeds::nameOf)
                                        .toList()))
                        .toList());
    }
}
