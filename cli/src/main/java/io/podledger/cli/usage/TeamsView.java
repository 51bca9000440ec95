package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.billing.Teams;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What each team holds, the largest first. */
public final class TeamsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        Comparator<JsonNode> cpu = Comparator.comparing(
                row -> row.path("committed").path(Amount.CPU).bigIntegerValue());
        List<JsonNode> rows =
                answer.path("items").valueStream().sorted(cpu.reversed()).toList();
        var columns = new ArrayList<>(List.of(
                team(),
                Column.computed(
                                "namespaces",
                                "namespaces",
                                row -> String.valueOf(row.path("namespaces").size()))
                        .rightAligned()));
        Column.keys(rows, "held").stream()
                .filter(key -> key.equals(Amount.PODS) || key.startsWith("requests."))
                .forEach(key -> columns.add(Column.amount(Units.name(key), "held", key)));
        columns.add(Column.amount("committed cpu", "committed", Amount.CPU));
        new Table(columns, rows).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<>(Stream.of("cluster", "team", "unattributed")
                .map(field -> Column.text(field, field))
                .toList());
        Stream.of("held", "placed", "declared", "committed", "recurring")
                .forEach(figure -> columns.addAll(Column.everyAmount(figure, answer.path("items"))));
        return new Table(columns, answer.path("items"));
    }

    private static Column team() {
        return Column.computed("team", "team", row -> row.path("team").asText(Teams.UNATTRIBUTED));
    }
}
