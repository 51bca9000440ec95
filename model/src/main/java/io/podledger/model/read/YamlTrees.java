package io.podledger.model.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.YAMLException;

/** Turns a loaded YAML document into JSON. Aliases can make a small document endless, so their expansion is bounded. */
final class YamlTrees {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_REPEATED_NODES = 1_000_000;

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int repeated;

    private YamlTrees() {}

    static JsonNode toJson(Object document) {
        return new YamlTrees().convert(document, 0, false);
    }

    private JsonNode convert(@Nullable Object value, int depth, boolean insideAlias) {
        if (depth > MAX_DEPTH || (insideAlias && ++repeated > MAX_REPEATED_NODES)) {
            throw new YAMLException("too deep or too large");
        }
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value instanceof Map<?, ?> map) {
            boolean again = !seen.add(map);
            ObjectNode object = nodes.objectNode();
            map.forEach((key, item) -> object.set(String.valueOf(key), convert(item, depth + 1, again)));
            return object;
        } else if (value instanceof Collection<?> items) {
            boolean again = !seen.add(items);
            ArrayNode array = nodes.arrayNode();
            items.forEach(item -> array.add(convert(item, depth + 1, again)));
            return array;
        } else if (value instanceof Date time) {
            return nodes.textNode(time.toInstant().toString());
        } else if (value instanceof String text) {
            return nodes.textNode(text);
        }
        return value == null ? nodes.nullNode() : Json.MAPPER.valueToTree(value);
    }
}
