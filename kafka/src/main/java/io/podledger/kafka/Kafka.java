package io.podledger.kafka;

import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * A Kafka cluster whose topics are ready.
 *
 * @param client properties for every Kafka client
 * @param eventsId tells this log from any other of the same name
 */
public record Kafka(Map<String, Object> client, String prefix, int partitions, int replicas, String eventsId) {
    public static Map<String, Object> at(String brokers) {
        return Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers);
    }

    public static String brokersOf(Map<String, Object> client) {
        return String.valueOf(client.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
    }
}
