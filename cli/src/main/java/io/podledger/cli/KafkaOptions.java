package io.podledger.cli;

import io.podledger.cli.service.Address;
import io.podledger.cli.service.Kafka;
import io.podledger.cli.service.TopicSetup;
import io.podledger.model.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which Kafka, and which topics on it. */
final class KafkaOptions {
    @Option(
            names = "--bootstrap-server",
            paramLabel = "H:P",
            split = ",",
            description = "The Kafka brokers to start from.")
    private List<Address> brokers = new ArrayList<>();

    @Option(
            names = "--topic-prefix",
            paramLabel = "PREFIX",
            description = "Comes before every topic's name. Default: podledger.")
    private String prefix = "podledger.";

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "For new topics, and permanent. Default: " + TopicSetup.DEFAULT_PARTITIONS)
    private @Nullable Integer partitions;

    @Option(names = "--replication-factor", paramLabel = "N", description = "For new topics. Default: the broker's.")
    private @Nullable Short replicas;

    void validate() {
        if (!prefix.matches("[a-zA-Z0-9._-]{1,200}")) {
            throw Failure.badInput("--topic-prefix may hold only letters, digits, '.', '_' and '-'");
        } else if (partitions != null && (partitions < 1 || partitions > 1024)) {
            throw Failure.badInput("--partitions must be from 1 to 1024");
        } else if (replicas != null && replicas < 1) {
            throw Failure.badInput("--replication-factor must be at least 1");
        }
    }

    boolean namesBrokers() {
        return !brokers.isEmpty();
    }

    String brokers() {
        if (brokers.isEmpty()) {
            throw Failure.badInput(
                    "name the Kafka brokers with --bootstrap-server H:P, or use `podledger up`, which has its own");
        }
        return brokers.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    String prefix() {
        return prefix;
    }

    Kafka prepare(String bootstrap) {
        return TopicSetup.prepare(
                Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrap), prefix, partitions, replicas);
    }
}
