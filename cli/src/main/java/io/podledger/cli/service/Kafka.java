package io.podledger.cli.service;

import java.util.Map;

/**
 * A Kafka cluster whose topics are ready.
 *
 * @param client properties for every Kafka client
 * @param eventsId tells this log from any other of the same name
 */
public record Kafka(Map<String, Object> client, String prefix, int partitions, String eventsId) {}
