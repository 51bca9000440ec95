package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.Billable;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.model.Json;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.NodeClasses;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the nodes offer, by class. */
public final class CapacityView implements View {
    /** The whole cluster in a few lines. */
    public static void printTotal(JsonNode answer, PrintWriter out) {
        JsonNode total = answer.path("total");
        List<JsonNode> rows = Stream.of("allocatable", "placed", "idle")
                .<JsonNode>map(figure ->
                        Json.MAPPER.createObjectNode().put("figure", figure).set("amount", total.path(figure)))
                .toList();
        var columns = new ArrayList<>(
                List.of(Column.text(Units.counted(total.path("nodes").asLong(), "node"), "figure")));
        keys(answer).forEach(key -> columns.add(Column.amount(Units.name(key), "amount", key)));
        out.println();
        new Table(columns, rows).print(out);
        if (answer.has("currency")) {
            out.println(
                    "They cost " + MoneyColumn.shown(total.path("hourlyCost").asText()) + " "
                            + answer.path("currency").asText() + " an hour, of which "
                            + MoneyColumn.shown(total.path("hourlyIdleCost").asText()) + " is idle.");
        }
        out.flush();
    }

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        var rows = new ArrayList<>(answer.path("items").valueStream().toList());
        rows.add(answer.path("total").<ObjectNode>deepCopy().put("nodeClass", "TOTAL"));
        var columns = new ArrayList<>(List.of(
                Column.text("class", "nodeClass").shownAs(NodeClasses::brief),
                Column.text("nodes", "nodes").rightAligned()));
        for (String key : keys(answer)) {
            columns.add(Column.amount(Units.name(key).replaceFirst(".*/", ""), "allocatable", key));
            columns.add(Column.amount("idle", "idle", key));
        }
        if (answer.has("currency")) {
            columns.add(MoneyColumn.of(answer.path("currency").asText() + "/h", "hourlyCost"));
            columns.add(MoneyColumn.of("idle", "hourlyIdleCost"));
        }
        new Table(columns, rows).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<>(Stream.of("nodeClass", "nodes", "hourlyCost", "hourlyIdleCost")
                .map(field -> Column.text(field, field))
                .toList());
        for (String figure : List.of("allocatable", "placed", "idle")) {
            Column.everyAmount(figure, answer.path("items")).stream().skip(1).forEach(columns::add);
        }
        return new Table(columns, answer.path("items"));
    }

    private static List<String> keys(JsonNode answer) {
        return Column.keys(List.of(answer.path("total")), "allocatable").stream()
                .filter(Billable::isCompute)
                .toList();
    }
}
