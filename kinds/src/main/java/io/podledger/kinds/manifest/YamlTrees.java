package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.podledger.model.Json;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Turns YAML into JSON. Jackson's own YAML parser does not resolve anchors, which kubectl does. */
final class YamlTrees extends SafeConstructor {
    /** Aliases can make a small document endless, so their expansion is bounded. */
    private static final int MAX_DEPTH = 100;

    private static final int MAX_REPEATED_NODES = 200_000;

    private final Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private int repeated;

    private YamlTrees(LoaderOptions options) {
        super(options);
    }

    static JsonNode convert(Node document, LoaderOptions options) {
        return new YamlTrees(options).convert(document, 0, false);
    }

    private JsonNode convert(Node node, int depth, boolean insideAlias) {
        if (depth > MAX_DEPTH || (insideAlias && ++repeated > MAX_REPEATED_NODES)) {
            throw new BoundedText.Refusal(line(node), "beyond the limits on nesting and aliases");
        } else if (node instanceof MappingNode mapping) {
            return object(mapping, depth, !seen.add(node));
        } else if (node instanceof SequenceNode sequence) {
            boolean again = !seen.add(node);
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            sequence.getValue().forEach(item -> array.add(convert(item, depth + 1, again)));
            return array;
        }
        return scalar((ScalarNode) node);
    }

    private JsonNode object(MappingNode mapping, int depth, boolean again) {
        var object = new LocatedObject(() -> line(mapping));
        var merged = new ArrayList<JsonNode>();
        for (NodeTuple field : mapping.getValue()) {
            Node key = field.getKeyNode();
            String name = nameOf(key);
            JsonNode value = convert(field.getValueNode(), depth + 1, again);
            if (key.getTag().equals(Tag.MERGE)) {
                merged.addAll(value.isArray() ? value.valueStream().toList() : List.of(value));
            } else if (object.place(name, value, line(key)) != null && depth == 0 && name.equals("kind")) {
                throw new BoundedText.Refusal(
                        line(key), "a second kind in one document: put a line with --- between two objects");
            }
        }
        merged.forEach(other -> other.forEachEntry(object::putIfAbsent));
        return object;
    }

    /** Files that were joined have a byte-order mark in the middle, and text from a web page has no-break spaces. */
    private static String nameOf(Node key) {
        if (!(key instanceof ScalarNode scalar)) {
            throw new BoundedText.Refusal(
                    line(key), "a key is not text: is this a template that has yet to be rendered?");
        } else if (scalar.getValue().startsWith("\u00a0")) {
            throw new BoundedText.Refusal(
                    line(key), "it is indented with no-break spaces: replace them with plain ones");
        }
        return scalar.getValue().replace("\uFEFF", "");
    }

    private JsonNode scalar(ScalarNode node) {
        Object value;
        try {
            value = constructObject(node);
        } catch (IllegalArgumentException | ClassCastException | YAMLException e) {
            throw new BoundedText.Refusal(line(node), "a value does not fit its tag");
        }
        if (value instanceof Date time) {
            // The library would take 30 February for a day in March.
            // A date with no time stays as it is, since only its reader knows the zone.
            return TextNode.valueOf(
                    node.getValue().contains(":") && isADay(node.getValue())
                            ? time.toInstant().toString()
                            : node.getValue());
        } else if (value instanceof Double && node.getValue().matches("(?=.{17,60}$)\\d+\\.\\d+")) {
            // A double would lose its last digits.
            return DecimalNode.valueOf(new BigDecimal(node.getValue()));
        } else if (value instanceof String text) {
            return TextNode.valueOf(text);
        }
        return value == null ? NullNode.getInstance() : Json.MAPPER.valueToTree(value);
    }

    static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static boolean isADay(String timestamp) {
        try {
            var unused = LocalDate.from(DateTimeFormatter.ofPattern("uuuu-M-d", Locale.ROOT)
                    .withResolverStyle(ResolverStyle.STRICT)
                    .parse(timestamp, new ParsePosition(0)));
            return true;
        } catch (DateTimeException e) {
            return false;
        }
    }
}
