package io.podledger.cli.option;

import io.podledger.kafka.Kafka;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which Kafka, and which topics on it. */
public final class BrokerOptions {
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
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Properties for every Kafka client, such as those for TLS and SASL.")
    private @Nullable Path config;

    public boolean isGiven() {
        return !brokers.isEmpty() || config != null;
    }

    /** The properties for every Kafka client. */
    public Map<String, Object> client() {
        var client = new HashMap<>(config == null ? Map.<String, Object>of() : KafkaProperties.read(config));
        if (!brokers.isEmpty()) {
            client.putAll(Kafka.at(brokers.stream().map(Address::toString).collect(Collectors.joining(","))));
        } else if (!client.containsKey(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG)) {
            throw Failure.badInput(
                    "name the Kafka brokers with --bootstrap-server H:P; `podledger up` prints the address of its own");
        }
        return client;
    }

    public String prefix() {
        if (!prefix.matches("[a-zA-Z0-9._-]{1,200}")) {
            throw Failure.badInput("--topic-prefix may hold only letters, digits, '.', '_' and '-'");
        }
        return prefix;
    }

    /** The topics as they are: nothing is created. */
    public Tail.Opener existing() {
        return Tail.Opener.find(client(), prefix());
    }
}
