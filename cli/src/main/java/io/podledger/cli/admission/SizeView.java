package io.podledger.cli.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

public final class SizeView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        var rows = new ArrayList<JsonNode>();
        for (JsonNode item : answer.path("items")) {
            if (item.has("total")) {
                int first = rows.size();
                item.path("podSets")
                        .forEach(set -> rows.add(row(set.path("name").asText(), count(item, set), set.get("amount"))));
                rows.add(row("total", item.at("/total/pods").asText("0"), item.get("total")));
                ((ObjectNode) rows.get(first))
                        .setAll(item.<ObjectNode>deepCopy().retain("namespace", "name", "group", "kind"));
            }
        }
        var columns = new ArrayList<>(List.of(
                Column.text("namespace", "namespace"),
                Column.text("name", "name"),
                Column.text("pod", "pod"),
                Column.text("count", "count")));
        if (answer.path("items")
                        .valueStream()
                        .map(item -> List.of(item.path("group"), item.path("kind")))
                        .distinct()
                        .count()
                > 1) {
            columns.add(2, KindColumn.of(answer.path("items")));
        }
        Column.keys(rows, "amount").stream()
                .skip(1)
                .filter(key -> !key.contains(".storageclass."))
                .forEach(key -> columns.add(Column.amount(Units.name(key), "amount", key)));
        if (!rows.isEmpty()) {
            new Table(columns, rows).print(out);
        }
        for (JsonNode item : answer.path("items")) {
            if (item.has("hourlyCost")) {
                out.println(Text.printable(
                        item.path("name").asText() + " costs " + MoneyColumn.hourly(item.get("hourlyCost")) + "."));
            }
            item.path("leftOut")
                    .forEach(what -> out.println(
                            Text.printable("Not in " + item.path("name").asText() + "'s total: " + what.asText())));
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
        Stream.of("group", "kind", "unknown").forEach(field -> columns.add(Column.text(field, field)));
        columns.add(Column.amount(Amount.PODS, "total", Amount.PODS));
        if (answer.findValue("hourlyCost") != null) {
            Stream.of("least", "most", "currency")
                    .forEach(field -> columns.add(Column.text(field, "hourlyCost/" + field)));
        }
        return new Table(columns, answer.path("items"));
    }

    private static String count(JsonNode item, JsonNode set) {
        boolean dynamic = item.has("minExecutors") && set.path("name").asText().equals("executor");
        return set.path("count").asText()
                + (dynamic
                        ? " (" + item.path("minExecutors").asText() + " to "
                                + item.path("maxExecutors").asText("any") + ")"
                        : "");
    }

    private static ObjectNode row(String pod, String count, JsonNode amount) {
        return Json.MAPPER
                .createObjectNode()
                .put("pod", pod)
                .put("count", count)
                .set("amount", amount);
    }
}
