package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.model.Json;
import io.podledger.model.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

public final class SizeView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        var rows = new ArrayList<JsonNode>();
        for (JsonNode item : answer.path("items")) {
            if (!item.has("error")) {
                String count = item.path("executors").asText();
                if (item.has("minExecutors")) {
                    count += " (" + item.path("minExecutors").asText() + " to "
                            + item.path("maxExecutors").asText("any") + ")";
                }
                rows.add(row(item, "driver", "1").set("namespace", item.get("namespace")));
                rows.add(row(item, "executor", count).without("name"));
                rows.add(row(item, "total", item.at("/total/pods").asText()).without("name"));
            }
        }
        var columns = new ArrayList<>(List.of(
                Column.text("namespace", "namespace"),
                Column.text("name", "name"),
                Column.text("pod", "pod"),
                Column.text("count", "count")));
        Column.keys(rows, "amount").stream()
                .skip(1)
                .forEach(key -> columns.add(Column.amount(Units.name(key), "amount", key)));
        if (!rows.isEmpty()) {
            new Table(columns, rows).print(out);
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<Column>();
        Stream.of("namespace", "name", "executors", "minExecutors", "maxExecutors", "error")
                .forEach(field -> columns.add(Column.text(field, field)));
        for (String part : List.of("driver", "executor", "total")) {
            Column.keys(answer.path("items"), part).stream()
                    .skip(1)
                    .forEach(key -> columns.add(Column.amount(key, part, key)));
        }
        return new Table(columns, answer.path("items"));
    }

    private static ObjectNode row(JsonNode item, String pod, String count) {
        return Json.MAPPER
                .createObjectNode()
                .put("name", item.path("name").asText())
                .put("pod", pod)
                .put("count", count)
                .set("amount", item.get(pod));
    }
}
