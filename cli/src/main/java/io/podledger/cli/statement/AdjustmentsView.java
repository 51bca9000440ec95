package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

final class AdjustmentsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        if (answer.path("unchanged").asBoolean()) {
            out.println("The books still give the statement of "
                    + Text.printable(answer.path("month").asText()) + ".");
            return;
        }
        if (answer.path("items").isEmpty()) {
            out.println("No team's total has changed, but its hours or its namespaces have.");
        } else {
            new Table(
                            List.of(
                                    Column.text("team", "team"),
                                    MoneyColumn.of("closed", "closed"),
                                    MoneyColumn.of("now", "now"),
                                    MoneyColumn.of(
                                            "adjustment "
                                                    + answer.path("currency").asText(),
                                            "adjustment")),
                            answer.path("items"))
                    .print(out);
        }
        out.printf("%nSince it was closed:%n");
        answer.path("causes").forEach(cause -> out.println("  " + Text.printable(cause.asText())));
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                Stream.of("team", "closed", "now", "adjustment")
                        .map(field -> Column.text(field, field))
                        .toList(),
                answer.path("items"));
    }
}
