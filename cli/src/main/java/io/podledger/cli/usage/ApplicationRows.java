package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applications as a table shows them: the top-level ones, each with the figures of its whole tree. */
final class ApplicationRows {
    private ApplicationRows() {}

    /** The order is applied to the top-level ones, and to each one's children, which follow it if they are wanted. */
    static List<JsonNode> of(JsonNode applications, boolean withChildren, UnaryOperator<List<JsonNode>> order) {
        Set<String> listed =
                applications.valueStream().map(row -> keyOf(row, row)).collect(Collectors.toSet());
        Map<String, List<JsonNode>> byParent = applications
                .valueStream()
                .map(ApplicationRows::whole)
                .collect(Collectors.groupingBy(row -> {
                    String parent = keyOf(row, row.path("parent"));
                    return row.has("topLevel") && listed.contains(parent) ? parent : "";
                }));
        var rows = new ArrayList<JsonNode>();
        var due = new ArrayDeque<>(order.apply(byParent.getOrDefault("", List.of())));
        while (!due.isEmpty()) {
            JsonNode row = due.pop();
            rows.add(row);
            List<JsonNode> children =
                    order.apply(withChildren ? byParent.getOrDefault(keyOf(row, row), List.of()) : List.of());
            for (int i = children.size() - 1; i >= 0; i--) {
                due.push(((ObjectNode) children.get(i))
                        .put("depth", row.path("depth").asInt() + 1));
            }
        }
        return rows;
    }

    /** Of the top-level rows. */
    static ObjectNode total(List<JsonNode> rows, List<String> figures) {
        ObjectNode total = Json.MAPPER.createObjectNode();
        for (String figure : figures) {
            ObjectNode sum = total.putObject(figure);
            rows.stream()
                    .filter(row -> !row.has("depth"))
                    .flatMap(row -> row.path(figure).propertyStream())
                    .forEach(value -> sum.put(
                            value.getKey(),
                            sum.path(value.getKey())
                                    .bigIntegerValue()
                                    .add(value.getValue().bigIntegerValue())));
        }
        return total;
    }

    private static JsonNode whole(JsonNode application) {
        ObjectNode row = application.deepCopy();
        return application.get("tree") instanceof ObjectNode tree ? row.setAll(tree) : row;
    }

    private static String keyOf(JsonNode row, JsonNode name) {
        return Stream.of(row.path("namespace"), name.path("group"), name.path("kind"), name.path("name"))
                .map(JsonNode::asText)
                .collect(Collectors.joining("/"));
    }
}
