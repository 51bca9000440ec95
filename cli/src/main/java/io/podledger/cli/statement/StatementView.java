package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.billing.Money;
import io.podledger.api.table.Column;
import io.podledger.api.table.ReportTable;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.model.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A row for each team. */
final class StatementView implements View {
    @Override
    public void print(JsonNode statement, PrintWriter out) {
        var rows = new ArrayList<>(TeamBill.allIn(statement));
        rows.sort(Comparator.comparing(TeamBill::total).reversed());
        rows.add(new TeamBill(
                "TOTAL", statement.at("/report/items").valueStream().toList()));
        new Table(
                        List.of(
                                Column.text("team", "team"),
                                MoneyColumn.of("own use", "own"),
                                MoneyColumn.of("share of idle", "idle"),
                                MoneyColumn.of("shared namespaces", "shared"),
                                MoneyColumn.of(statement.at("/report/currency").asText(), "total")),
                        rows.stream()
                                .map(bill -> Json.tree(Map.of(
                                        "team",
                                        bill.team(),
                                        "own",
                                        Money.text(bill.own()),
                                        "idle",
                                        Money.text(bill.idle()),
                                        "shared",
                                        Money.text(bill.shared()),
                                        "total",
                                        Money.text(bill.total()))))
                                .toList())
                .print(out);
        out.printf("%nStatement   %s%n", Text.printable(statement.path("digest").asText()));
    }

    @Override
    public Table csv(JsonNode statement) {
        return ReportTable.of(statement.path("report"));
    }
}
