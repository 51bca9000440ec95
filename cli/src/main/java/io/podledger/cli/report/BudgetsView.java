package io.podledger.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A row for each limit of each budget. */
final class BudgetsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        ZoneId zone = ZoneId.of(answer.path("zone").asText());
        UnaryOperator<String> day =
                time -> LocalDate.ofInstant(Instant.parse(time), zone).toString();
        var columns = new ArrayList<>(List.of(
                Column.text("team", "team"),
                Column.text("per", "per").spare(2),
                Column.text("of", "measure")
                        .shownAs(measure -> measure.equals("cost")
                                ? answer.path("currency").asText(measure)
                                : measure.equals("gpuHours") ? "GPU-hours" : "core-hours")));
        Stream.of("limit", "spent", "left").forEach(figure -> columns.add(MoneyColumn.of(figure, figure)));
        columns.add(Column.computed(
                "runs out",
                "runsOutAt",
                row -> row.path("exhausted").asBoolean()
                        ? "spent"
                        : row.has("runsOutAt") ? day.apply(row.get("runsOutAt").asText()) : "no"));
        columns.add(Column.text("renews", "renewsAt").shownAs(day));
        columns.add(Column.text("enforced", "enforce")
                .shownAs(enforced -> enforced.equals("true") ? "yes" : "no")
                .spare(1));
        if (!answer.path("items").isEmpty()) {
            new Table(columns, rows(answer)).print(out);
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                Stream.of(
                                "team",
                                "per",
                                "measure",
                                "limit",
                                "spent",
                                "left",
                                "projected",
                                "exhausted",
                                "runsOutAt",
                                "since",
                                "renewsAt",
                                "asOf",
                                "enforce",
                                "partial")
                        .map(field -> Column.text(field, field))
                        .toList(),
                rows(answer));
    }

    private static List<JsonNode> rows(JsonNode answer) {
        return answer.path("items")
                .valueStream()
                .flatMap(budget -> budget.path("limits")
                        .valueStream()
                        .<JsonNode>map(limit -> budget.<ObjectNode>deepCopy().setAll((ObjectNode) limit)))
                .toList();
    }
}
