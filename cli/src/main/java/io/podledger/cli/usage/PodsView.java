package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Live pods, or claims. */
public record PodsView(Instant now) implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        JsonNode items = answer.path("items");
        var columns = new ArrayList<>(List.of(
                Column.text(items.findValue("arithmetic") == null && items.size() > 0 ? "name" : "pod", "name"),
                Column.text("application", "application/name").spare(1),
                Column.computed(
                        "status",
                        "status",
                        row -> row.path(row.has("idle") ? "idle" : "phase").asText()),
                age("createdAt", now)));
        if (items.valueStream().anyMatch(row -> row.has("team"))) {
            columns.add(Column.text("team", "team"));
        }
        Column.keys(items, "held").stream()
                .filter(key -> !key.equals(Amount.PODS)
                        && !key.contains(".storageclass.")
                        && items.valueStream().anyMatch(row -> row.path("held").has(key)))
                .forEach(key -> columns.add(Column.amount(Units.name(key), "held", key)
                        .spare(
                                key.equals(Amount.CPU) || key.equals(Amount.MEMORY)
                                        ? 0
                                        : key.startsWith("limits.") ? 2 : 1)));
        new Table(columns, items).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<Column>();
        Stream.of(
                        "cluster",
                        "namespace",
                        "kind",
                        "name",
                        "application/group",
                        "application/kind",
                        "application/name",
                        "team",
                        "phase",
                        "idle",
                        "nodeName",
                        "createdAt")
                .forEach(field -> columns.add(Column.text(field, field)));
        columns.addAll(Column.everyAmount("held", answer.path("items")));
        return new Table(columns, answer.path("items"));
    }

    public static Column age(String field, Instant now) {
        return Column.text("age", field).shownAs(time -> Units.age(Duration.between(Instant.parse(time), now)));
    }
}
