package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.model.Units;
import io.podledger.model.autoscale.ScaledResource;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A row for each container, and then the fields to edit in Spark's manifests. */
public final class RecommendView implements View {
    private static final BigDecimal ONE_DAY = BigDecimal.ONE;

    public static List<String> caveats(JsonNode answer) {
        List<JsonNode> rows = rows(answer);
        if (rows.isEmpty()) {
            return List.of("no workload has been sampled yet: `podledger status` says how the metrics stand");
        }
        return rows.stream()
                        .anyMatch(row -> row.at("/history/days").decimalValue().compareTo(ONE_DAY) < 0)
                ? List.of("less than a day of history may have missed a workload's peak")
                : List.of();
    }

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        var columns = new ArrayList<>(List.of(
                Column.text("namespace", "namespace"),
                Column.text("workload", "workload"),
                KindColumn.of(answer.path("items")),
                Column.text("container", "name"),
                Column.text("pods", "pods").rightAligned()));
        for (ScaledResource resource : ScaledResource.values()) {
            columns.add(Column.amount(resource.toString(), "requests", resource.key()));
            columns.add(controlled("target", resource));
            columns.add(controlled("saving", resource));
        }
        if (answer.has("currency")) {
            columns.add(MoneyColumn.of("saves " + answer.path("currency").asText() + "/h", "hourlySaving"));
        }
        columns.add(Column.computed("history", "history", RecommendView::history));
        List<JsonNode> rows = rows(answer);
        if (!rows.isEmpty()) {
            new Table(columns, rows).print(out);
        }
        String caveat = "";
        for (JsonNode item : answer.path("items")) {
            if (item.has("spark")) {
                long runs = item.at("/spark/runs").asLong();
                out.printf(
                        "%n%s, from %s%n",
                        Text.printable(item.path("kind").asText() + " "
                                + item.path("namespace").asText() + "/"
                                + item.path("name").asText()),
                        Units.counted(runs, "run") + ":");
                item.at("/spark/edits")
                        .forEach(edit -> out.println(
                                Text.printable("  " + edit.path("field").asText() + ": "
                                        + edit.path("value").asText())));
                caveat = item.at("/spark/caveat").asText();
            }
        }
        if (!caveat.isEmpty()) {
            out.printf("%n%s%n", Text.printable(caveat));
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        var columns = new ArrayList<Column>();
        Stream.of(
                        "cluster",
                        "namespace",
                        "group",
                        "kind",
                        "workload",
                        "vpaName",
                        "name",
                        "pods",
                        "history/samples",
                        "history/since",
                        "history/until",
                        "history/days",
                        "history/oomKills",
                        "hourlySaving")
                .forEach(path -> columns.add(Column.text(path, path)));
        for (ScaledResource resource : ScaledResource.values()) {
            columns.add(Column.amount("requests", "requests", resource.key()));
            Stream.of("target", "lowerBound", "upperBound", "uncappedTarget", "saving")
                    .forEach(figure -> columns.add(controlled(figure, resource)));
        }
        return new Table(columns, rows(answer));
    }

    /** Blank, and not zero, for a resource that a VPA's policy leaves alone. */
    private static Column controlled(String figure, ScaledResource resource) {
        return Column.amount(figure, figure, resource.key())
                .onlyWhere(row -> row.path("uncappedTarget").has(resource.key()));
    }

    private static String history(JsonNode row) {
        JsonNode history = row.path("history");
        long kills = history.path("oomKills").asLong();
        return Units.age(Duration.between(
                        Instant.parse(history.path("since").asText()),
                        Instant.parse(history.path("until").asText())))
                + ", " + Units.counted(history.path("samples").asLong(), "sample")
                + (kills == 0 ? "" : ", " + kills + " OOM");
    }

    private static List<JsonNode> rows(JsonNode answer) {
        return answer.path("items")
                .valueStream()
                .flatMap(item -> item.path("containers").valueStream().<JsonNode>map(container -> {
                    ObjectNode row = container.<ObjectNode>deepCopy().set("workload", item.get("name"));
                    Stream.of("cluster", "namespace", "group", "kind", "vpaName")
                            .filter(item::has)
                            .forEach(field -> row.set(field, item.get(field)));
                    return row;
                }))
                .toList();
    }
}
