package io.podledger.cli;

import io.podledger.aggregate.streams.Tail;
import io.podledger.cli.service.Address;
import io.podledger.model.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.CommonClientConfigs;
import picocli.CommandLine.Option;

/** Which Kafka, and which topics on it. */
final class BrokerOptions {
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

    boolean isGiven() {
        return !brokers.isEmpty();
    }

    String addresses() {
        if (brokers.isEmpty()) {
            throw Failure.badInput(
                    "name the Kafka brokers with --bootstrap-server H:P; `podledger up` prints the address of its own");
        }
        return brokers.stream().map(Address::toString).collect(Collectors.joining(","));
    }

    String prefix() {
        if (!prefix.matches("[a-zA-Z0-9._-]{1,200}")) {
            throw Failure.badInput("--topic-prefix may hold only letters, digits, '.', '_' and '-'");
        }
        return prefix;
    }

    Map<String, Object> client(String addresses) {
        return Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, addresses);
    }

    /** The topics as they are: nothing is created. */
    Tail.Opener existing() {
        return Tail.Opener.find(client(addresses()), prefix());
    }
}
