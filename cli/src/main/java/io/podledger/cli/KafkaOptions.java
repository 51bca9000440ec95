package io.podledger.cli;

import io.podledger.cli.service.Kafka;
import io.podledger.cli.service.TopicSetup;
import io.podledger.model.Failure;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** For a service, which also creates the topics that are missing. */
final class KafkaOptions {
    @Mixin
    BrokerOptions brokers;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "For new topics, and permanent. Default: " + TopicSetup.DEFAULT_PARTITIONS)
    @Nullable
    Integer partitions;

    @Option(names = "--replication-factor", paramLabel = "N", description = "For new topics. Default: the broker's.")
    @Nullable
    Short replicas;

    /** Before anything is started or stored. */
    void validate() {
        var unused = brokers.prefix();
        if (partitions != null && (partitions < 1 || partitions > 1024)) {
            throw Failure.badInput("--partitions must be from 1 to 1024");
        } else if (replicas != null && replicas < 1) {
            throw Failure.badInput("--replication-factor must be at least 1");
        }
    }

    Kafka prepare(Map<String, Object> client) {
        return TopicSetup.prepare(client, brokers.prefix(), partitions, replicas);
    }

    /** For a log that has been written already. */
    Kafka prepare(Map<String, Object> client, int logsPartitions) {
        if (partitions != null && partitions != logsPartitions) {
            throw Failure.badInput("the archives have " + logsPartitions
                    + " partitions, and that count is permanent: leave --partitions out");
        }
        return TopicSetup.prepare(client, brokers.prefix(), logsPartitions, replicas);
    }
}
