package io.podledger.cli.service;

import io.podledger.api.access.Reloading;
import io.podledger.model.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Reads a file of properties for every Kafka client. */
public final class KafkaProperties {
    /** What the guarantees rest on. Each may be stated with this value, as providers' templates do, and with no other. */
    private static final Map<String, String> FIXED = Map.of(
            "acks",
            "all",
            "enable.idempotence",
            "true",
            "isolation.level",
            "read_committed",
            "processing.guarantee",
            "exactly_once_v2",
            "enable.auto.commit",
            "false",
            "group.protocol",
            "classic");

    private static final Set<String> OURS = Set.of(
            "group.id",
            "group.instance.id",
            "transactional.id",
            "application.id",
            "application.server",
            "state.dir",
            "auto.offset.reset");

    private KafkaProperties() {}

    /** Throws a Failure that names a property, and never its value. */
    public static Map<String, Object> read(Path file) {
        var properties = new Properties();
        try {
            properties.load(new StringReader(Reloading.read(file)));
        } catch (IOException | IllegalArgumentException e) {
            throw Failure.badInput(file + " is not a properties file: it has a \\u that is no escape");
        }
        var client = new HashMap<String, Object>();
        for (String key : properties.stringPropertyNames()) {
            String value = properties.getProperty(key).strip();
            Secrets.noteIfSecret(key, value);
            String name = key.replaceFirst("^((main|restore|global)\\.)?(consumer|producer|admin)\\.", "");
            if (OURS.contains(name) || !FIXED.getOrDefault(name, value).equals(value)) {
                throw Failure.badInput(file + ": podledger sets " + name + " itself: take it out");
            } else if (!FIXED.containsKey(name)) {
                client.put(key, value);
            }
        }
        return client;
    }
}
