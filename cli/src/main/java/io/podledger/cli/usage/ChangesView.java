package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A row for each change, and what all of them come to. */
public record ChangesView(ZoneId zone) implements View {
    public static List<String> caveats(JsonNode answer) {
        var caveats = new ArrayList<String>();
        if (answer.has("continue")) {
            caveats.add("these are " + answer.path("items").size() + " of " + answer.at("/total/changes")
                    + " changes, and the total is of all: see --limit and --sort-by");
        }
        if (answer.path("partial").asBoolean()) {
            caveats.add(
                    "PARTIAL: the records cover only " + answer.path("since").asText() + " to "
                            + answer.path("until").asText());
        }
        if (!answer.path("blindIntervals").isEmpty()) {
            caveats.add(
                    "BLIND: a ~ marks what happened while the cluster was not followed; what came and went then is missing");
        }
        return caveats;
    }

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        var rows = new ArrayList<>(answer.path("items").valueStream().toList());
        var clock = DateTimeFormatter.ofPattern("MM-dd HH:mm:ss", Locale.ROOT).withZone(zone);
        var columns = new ArrayList<>(List.of(
                Column.computed(
                        "at",
                        "at",
                        row -> row.has("at")
                                ? clock.format(Instant.parse(row.get("at").asText())) + (row.has("blind") ? "~" : "")
                                : ""),
                KindColumn.of(rows),
                Column.text("name", "name"),
                Column.text("change", "change"),
                difference("cpu", "held", Amount.CPU),
                difference("memory", "held", Amount.MEMORY),
                difference("committed cpu", "committed", Amount.CPU)));
        if (rows.stream().anyMatch(row -> row.has("hard"))) {
            columns.add(Column.computed(
                    "quota",
                    "hard",
                    row -> row.path("hard")
                            .propertyStream()
                            .map(key -> Units.name(key.getKey()) + " " + signed(key.getKey(), key.getValue()))
                            .collect(Collectors.joining(", "))));
        }
        rows.add(answer.path("total").<ObjectNode>deepCopy().put("name", "TOTAL"));
        new Table(columns, rows).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<>(Stream.of("at", "group", "kind", "name", "change", "blind")
                .map(field -> Column.text(field, field))
                .toList());
        Stream.of("held", "committed", "hard")
                .forEach(figure -> columns.addAll(Column.everyAmount(figure, answer.path("items"))));
        return new Table(columns, answer.path("items"));
    }

    private static Column difference(String heading, String figure, String key) {
        return Column.computed(
                        heading, figure, row -> signed(key, row.path(figure).path(key)))
                .rightAligned();
    }

    private static String signed(String key, JsonNode value) {
        return value.isMissingNode()
                ? ""
                : (value.bigIntegerValue().signum() > 0 ? "+" : "") + Units.human(key, value.bigIntegerValue());
    }
}
