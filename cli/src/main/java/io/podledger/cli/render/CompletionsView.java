package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Amount;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

public final class CompletionsView implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        List<Column> columns = List.of(
                Column.text("finished", "finishedAt").shownAs(time -> time.replaceFirst("\\.\\d+", "")),
                Column.text("namespace", "namespace"),
                Column.text("kind", "kind"),
                Column.text("name", "name"),
                Column.text("outcome", "outcome"),
                Column.amount("cpu still held", "stillHeld", Amount.CPU),
                Column.text("error", "errorMessage")
                        .shownAs(text -> text.length() > 80 ? text.substring(0, 79) + "…" : text));
        new Table(columns, answer.path("items")).print(out);
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<Column>();
        Stream.of(
                        "id",
                        "cluster",
                        "namespace",
                        "group",
                        "kind",
                        "name",
                        "uid",
                        "outcome",
                        "startedAt",
                        "finishedAt",
                        "backfill",
                        "attempt",
                        "sparkApplicationId",
                        "errorMessage")
                .forEach(field -> columns.add(Column.text(field, field)));
        columns.addAll(Column.everyAmount("stillHeld", answer.path("items")));
        return new Table(columns, answer.path("items"));
    }
}
