package io.podledger.cli.advice;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.amount.Units;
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

    private final boolean withEdits;

    public RecommendView() {
        this(true);
    }

    public RecommendView(boolean withEdits) {
        this.withEdits = withEdits;
    }

    public static List<String> caveats(JsonNode answer) {
        List<JsonNode> rows = rows(answer);
        var caveats = new ArrayList<String>();
        long oneOff = answer.at("/leftOut/oneOff").asLong();
        long thin = answer.at("/leftOut/thinEvidence").asLong();
        if (answer.has("continue") && answer.has("matching")) {
            caveats.add("these are " + answer.path("items").size() + " of " + answer.path("matching")
                    + " workloads: see --top");
        }
        if (oneOff + thin > 0) {
            caveats.add("left out: " + Units.counted(oneOff, "one-off run") + ", and " + thin
                    + " with too little evidence; --all shows them");
        } else if (rows.isEmpty()) {
            caveats.add("no workload has been sampled yet: `podledger status` says how the metrics stand");
        }
        answer.path("items")
                .forEach(item -> item.path("cautions")
                        .forEach(caution -> caveats.add(item.path("name").asText() + ": " + caution.asText())));
        if (rows.stream().anyMatch(row -> row.at("/history/days").decimalValue().compareTo(ONE_DAY) < 0)) {
            caveats.add("less than a day of samples may have missed a workload's peak");
        }
        return caveats;
    }

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        var columns = new ArrayList<>(List.of(
                Column.text("namespace", "namespace"),
                Column.text("workload", "workload"),
                KindColumn.of(answer.path("items")).spare(3),
                Column.text("container", "name"),
                Column.text("pods", "pods").rightAligned().spare(1)));
        for (ScaledResource resource : ScaledResource.values()) {
            columns.add(Column.amount(resource.toString(), "requests", resource.key()));
            columns.add(controlled("target", resource));
            columns.add(controlled("saving", resource).spare(resource == ScaledResource.CPU ? 0 : 1));
        }
        if (answer.has("currency")) {
            columns.add(MoneyColumn.of(answer.path("currency").asText() + "/h", "hourlySaving"));
        }
        columns.add(
                Column.computed("history", "history", RecommendView::history).spare(2));
        List<JsonNode> rows = rows(answer);
        if (!rows.isEmpty()) {
            new Table(columns, rows).print(out);
            out.println();
            out.println(
                    "A saving is for all of a workload's pods while they run; a negative one means that it needs more.");
            if (!withEdits) {
                out.println("Name a workload, as KIND/NAME, for its edits; -o patch gives them for kubectl.");
            }
        }
        String caveat = "";
        for (JsonNode item : answer.path("items")) {
            if (withEdits && item.has("spark")) {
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
            out.printf(
                    "%n%s%n",
                    Text.printable(caveat)
                            .replaceAll("(.{1,99})(?: |$)", "$1\n")
                            .strip());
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
