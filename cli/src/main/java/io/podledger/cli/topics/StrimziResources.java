package io.podledger.cli.topics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import java.util.HashMap;
import java.util.Locale;

/** The topics and ACLs as a List of KafkaTopics and KafkaUsers. */
public final class StrimziResources {

    private final ObjectNode list =
            Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "List");
    private final String cluster;

    private StrimziResources(String cluster) {
        this.cluster = cluster;
    }

    public static JsonNode of(JsonNode needs, String cluster) {
        var resources = new StrimziResources(cluster);
        for (JsonNode topic : needs.get("topics")) {
            ObjectNode spec =
                    resources.add("KafkaTopic", topic.get("name").asText()).setAll((ObjectNode) topic);
            spec.set("topicName", spec.remove("name"));
        }
        var users = new HashMap<String, ArrayNode>();
        for (JsonNode acl : needs.get("acls")) {
            String type = acl.get("type").asText();
            ObjectNode rule = users.computeIfAbsent(
                            acl.get("user").asText(),
                            user -> resources.user(needs.get("prefix").asText() + "-" + user))
                    .addObject();
            rule.putObject("resource")
                    .put("type", Character.toLowerCase(type.charAt(0)) + type.substring(1))
                    .put("name", acl.get("name").asText())
                    .put("patternType", acl.get("prefixed").asBoolean() ? "prefix" : "literal");
            rule.set("operations", acl.get("operations"));
        }
        return resources.list;
    }

    private ArrayNode user(String name) {
        ObjectNode spec = add("KafkaUser", name);
        spec.putObject("authentication").put("type", "scram-sha-512");
        return spec.putObject("authorization").put("type", "simple").putArray("acls");
    }

    /** Returns its spec. Kubernetes takes fewer characters in a name than Kafka does. */
    private ObjectNode add(String kind, String name) {
        ObjectNode resource = list.withArray("/items")
                .addObject()
                .put("apiVersion", "kafka.strimzi.io/v1")
                .put("kind", kind);
        resource.putObject("metadata")
                .put(
                        "name",
                        name.toLowerCase(Locale.ROOT)
                                .replaceAll("[^a-z0-9]+", "-")
                                .replaceFirst("^-", ""))
                .putObject("labels")
                .put("strimzi.io/cluster", cluster);
        return resource.putObject("spec");
    }
}
