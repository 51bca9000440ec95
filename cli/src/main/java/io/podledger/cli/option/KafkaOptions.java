package io.podledger.cli.option;

import io.podledger.kafka.Kafka;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Failure;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** For a service, which also creates the topics that are missing. */
public final class KafkaOptions {
    @Mixin
    public BrokerOptions brokers;

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "The number of partitions of new topics, which is permanent. Default: "
                    + TopicSetup.DEFAULT_PARTITIONS + ", and 1 on the broker that up embeds")
    public @Nullable Integer partitions;

    @Option(
            names = "--replication-factor",
            paramLabel = "N",
            description = "The number of replicas of new topics. Default: the broker's.")
    public @Nullable Short replicas;

    /** Before anything is started or stored. */
    public void validate() {
        var unused = brokers.prefix();
        if (partitions != null && (partitions < 1 || partitions > 1024)) {
            throw Failure.badInput("--partitions must be from 1 to 1024");
        } else if (replicas != null && replicas < 1) {
            throw Failure.badInput("--replication-factor must be at least 1");
        }
    }

    public Kafka prepare(Map<String, Object> client) {
        return TopicSetup.prepare(client, brokers.prefix(), partitions, replicas);
    }

    /** One process has no use for more partitions, and each makes every commit dearer. */
    public Kafka prepareEmbedded(Map<String, Object> client) {
        return TopicSetup.prepare(client, brokers.prefix(), partitions, 1, replicas);
    }

    /** For a log that has been written already. */
    public Kafka prepare(Map<String, Object> client, int logsPartitions) {
        if (partitions != null && partitions != logsPartitions) {
            throw Failure.badInput("the archives have " + logsPartitions
                    + " partitions, and that count is permanent: leave --partitions out");
        }
        return TopicSetup.prepare(client, brokers.prefix(), logsPartitions, replicas);
    }
}
