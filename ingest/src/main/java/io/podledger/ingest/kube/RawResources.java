package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * Has fabric8 read each object straight into the tree that our readers take. Its own classes, and the conversion from
 * them, would cost more than the API server spends on sending the object.
 */
final class RawResources extends ValueDeserializer<GenericKubernetesResource> {
    private static final String TREE = "tree";
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private RawResources() {}

    static KubernetesSerialization serialization() {
        var module = new SimpleModule("raw").addDeserializer(GenericKubernetesResource.class, new RawResources());
        return new KubernetesSerialization(
                JsonMapper.builder().addModule(module).build(), true);
    }

    static JsonNode treeOf(GenericKubernetesResource resource) {
        return (JsonNode) requireNonNull(resource.getAdditionalProperties().get(TREE));
    }

    /** Of its own fields, the resource gets those that an informer goes by. */
    @Override
    public GenericKubernetesResource deserialize(JsonParser json, DeserializationContext unused) {
        JsonNode tree = read(json, 0);
        JsonNode identity = tree.path("metadata");
        var metadata = new ObjectMeta();
        metadata.setNamespace(identity.path("namespace").textValue());
        metadata.setName(identity.path("name").textValue());
        metadata.setUid(identity.path("uid").textValue());
        metadata.setResourceVersion(identity.path("resourceVersion").textValue());
        var resource = new GenericKubernetesResource();
        resource.setApiVersion(tree.path("apiVersion").textValue());
        resource.setKind(tree.path("kind").textValue());
        resource.setMetadata(metadata);
        resource.setAdditionalProperties(Map.of(TREE, tree));
        return resource;
    }

    private static JsonNode read(JsonParser json, int depth) {
        return switch (json.currentToken()) {
            case START_OBJECT -> object(json, depth);
            case START_ARRAY -> {
                ArrayNode items = NODES.arrayNode();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    items.add(read(json, depth + 1));
                }
                yield items;
            }
            case VALUE_STRING -> NODES.textNode(json.getString());
            case VALUE_NUMBER_INT -> NODES.numberNode(json.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(json.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(json.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    private static JsonNode object(JsonParser json, int depth) {
        ObjectNode object = NODES.objectNode();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            json.nextToken();
            if (depth == 1 && name.equals("managedFields")) {
                json.skipChildren();
            } else {
                object.set(name, read(json, depth + 1));
            }
        }
        return object;
    }
}
