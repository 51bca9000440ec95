package io.podledger.cli.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.Teams;
import io.podledger.api.table.Column;
import io.podledger.api.table.ReportTable;
import io.podledger.api.table.Table;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How runs fared, by group. */
public final class RunGroupsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        String level = answer.path("groupBy").asText();
        var rows = new ArrayList<>(answer.path("items").valueStream().toList());
        rows.add(answer.path("total").<ObjectNode>deepCopy().put(level, "TOTAL"));
        var columns = new ArrayList<>(List.of(
                Column.computed(
                        level,
                        level,
                        row -> row.path(level).asText(level.equals("team") ? Teams.UNATTRIBUTED : "(none)")),
                Column.text("runs", "runs").rightAligned(),
                Column.text("failed", "failed").rightAligned(),
                Column.text("disruptions", "disruptions").rightAligned().spare(2),
                CompletionsView.seconds("wait p50", "waitP50Seconds"),
                CompletionsView.seconds("wait p95", "waitP95Seconds"),
                hours("core-hours", "coreHours")));
        if (answer.at("/total/gpuHours").asDouble() > 0) {
            columns.add(hours("gpu-hours", "gpuHours").spare(1));
        }
        if (answer.has("currency")) {
            columns.add(MoneyColumn.of(answer.path("currency").asText(), "cost"));
        }
        new Table(columns, rows).print(out);
        long unknown =
                answer.at("/total/runs").asLong() - answer.at("/total/waited").asLong();
        if (unknown > 0) {
            out.println("The waits leave out " + Units.counted(unknown, "run")
                    + " of which no pod was seen to get a node.");
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<>(Stream.of(
                        answer.path("groupBy").asText(),
                        "runs",
                        "failed",
                        "disruptions",
                        "waited",
                        "waitP50Seconds",
                        "waitP95Seconds",
                        "coreHours",
                        "gibHours",
                        "gpuHours",
                        "cost")
                .map(field -> Column.text(field, field))
                .toList());
        columns.add(Column.computed(
                "currency", "currency", row -> answer.path("currency").asText()));
        Column.keys(List.of(answer.path("total")), "resourceSeconds")
                .forEach(key -> columns.add(ReportTable.seconds(key)));
        return new Table(columns, answer.path("items"));
    }

    private static Column hours(String heading, String field) {
        return Column.text(heading, field)
                .shownAs(hours -> new BigDecimal(hours)
                        .setScale(1, RoundingMode.HALF_EVEN)
                        .toPlainString())
                .rightAligned();
    }
}
