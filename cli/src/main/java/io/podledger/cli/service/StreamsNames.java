package io.podledger.cli.service;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import io.podledger.aggregate.streams.StreamsSettings;
import io.podledger.model.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.resource.ResourceType;

/** What the topology's group, stores and changelogs are called on Kafka. */
public final class StreamsNames {
public static final String LEDGER_STORE = "ledger";
public static final String SAMPLES_STORE = "samples";

private StreamsNames() {}

public static String group(String prefix) { return prefix + "aggregate"; }

public static String changelog(String prefix, String store) { return group(prefix) + "-" + store + "-changelog"; }

public static String ledgerChangelog(String prefix) { return changelog(prefix, LEDGER_STORE); } }
