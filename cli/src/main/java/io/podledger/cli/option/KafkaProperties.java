package io.podledger.cli.option;

import io.podledger.ingest.file.SmallFile;
import io.podledger.model.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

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
            properties.load(new StringReader(SmallFile.read(file)));
        } catch (IOException | IllegalArgumentException e) {
            throw Failure.badInput(file + " is not a properties file: it has a \\u that is no escape");
        }
        var client = new HashMap<String, Object>();
        for (var property : resolved(properties, file).entrySet()) {
            String key = property.getKey();
            String value = property.getValue().strip();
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

    /** Kafka's config providers are run here, once, so that what they give is checked and masked like the rest. */
    private static Map<String, String> resolved(Properties properties, Path file) {
        properties.replaceAll((key, value) -> value.toString().strip());
        var values = new HashMap<String, String>();
        try {
            values.putAll(new AbstractConfig(new ConfigDef(), properties, false).originalsStrings());
        } catch (KafkaException e) {
            throw Failure.badInput(file + ": a config provider failed: " + e.getMessage());
        }
        values.keySet().removeIf(key -> key.startsWith(AbstractConfig.CONFIG_PROVIDERS_CONFIG));
        values.forEach((key, value) -> {
            if (value.matches("\\$\\{\\w+:[^}]*}")) {
                throw Failure.badInput(file + ": no config provider has a value for " + key
                        + ": check config.providers, and what it names");
            }
        });
        return values;
    }
}
