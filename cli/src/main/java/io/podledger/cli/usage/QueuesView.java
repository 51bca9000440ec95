package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.route.Route;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.cli.client.Backend;
import io.podledger.cli.render.View;
import io.podledger.model.Failure;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Kueue's ClusterQueues, with a row for each resource of each flavor. */
public final class QueuesView implements View {

    /** Missing where the caller may not ask, or nothing is known. */
    public static JsonNode ask(Backend backend, Map<String, String> parameters) {
        try {
            return backend.get(Route.QUEUES, parameters);
        } catch (Failure e) {
            // They are an addition to another answer, and `usage --group-by queue` says why.
            return MissingNode.getInstance();
        }
    }

    /** Below another table, if there are any: the resources that are in use or waited for, of the busiest queues. */
    public static void printBrief(JsonNode answer, int most, PrintWriter out) {
        List<JsonNode> rows = rowsOf(answer);
        List<JsonNode> busy = rows.stream()
                .filter(row ->
                        row.path("used").asLong() > 0 || row.path("waiting").asLong() > 0)
                .toList();
        List<JsonNode> shown =
                (busy.isEmpty() ? rows : busy).stream().limit(most).toList();
        if (!shown.isEmpty()) {
            out.println();
            table(shown).print(out);
            if (shown.size() < rows.size()) {
                out.println("and " + (rows.size() - shown.size()) + " more: see --group-by queue");
            }
            out.flush();
        }
    }

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        if (answer.path("items").isEmpty()) {
            out.println("There is no ClusterQueue of Kueue's.");
        } else {
            table(rowsOf(answer)).print(out);
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        return new Table(
                Stream.of(
                                "cluster",
                                "queue",
                                "cohort",
                                "flavor",
                                "resource",
                                "nominal",
                                "used",
                                "borrowed",
                                "available",
                                "waiting",
                                "inactive")
                        .map(field -> Column.text(field, field))
                        .toList(),
                rowsOf(answer));
    }

    private static Table table(List<JsonNode> rows) {
        var columns = new ArrayList<>(List.of(
                Column.text("queue", "queue"),
                Column.text("flavor", "flavor").spare(2),
                Column.text("resource", "resource").shownAs(Units::name)));
        Stream.of("nominal", "used", "borrowed", "available", "waiting")
                .forEach(figure -> columns.add(Column.computed(
                                figure,
                                figure,
                                row -> row.has(figure)
                                        ? Units.human(
                                                row.path("resource").asText(),
                                                row.get(figure).bigIntegerValue())
                                        : "")
                        .rightAligned()
                        .spare(figure.equals("available") ? 1 : 0)));
        if (rows.stream().anyMatch(row -> row.has("inactive"))) {
            columns.add(Column.text("not active", "inactive"));
        }
        return new Table(columns, rows);
    }

    /** Those with waiters come first. What waits has no flavor yet, so it stands in its resource's first row. */
    private static List<JsonNode> rowsOf(JsonNode answer) {
        var rows = new ArrayList<JsonNode>();
        answer.path("items")
                .valueStream()
                .sorted(Comparator.comparing(queue -> -queue.path("pending").asLong()))
                .forEach(queue -> {
                    var seen = new HashSet<String>();
                    for (JsonNode quota : queue.path("quotas")) {
                        String key = quota.path("resource").asText();
                        ObjectNode row = quota.<ObjectNode>deepCopy()
                                .put("cluster", answer.path("cluster").asText())
                                .put("queue", queue.path("name").asText());
                        row.setAll(queue.<ObjectNode>deepCopy().retain("cohort", "inactive"));
                        rows.add(
                                seen.add(key)
                                        ? row.put(
                                                "waiting",
                                                queue.path("waiting").path(key).bigIntegerValue())
                                        : row);
                    }
                });
        return rows;
    }
}
