package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Namespaces, or one namespace by application. */
public final class UsageView implements View {
    private static final List<String> FIGURES = List.of("held", "placed", "declared", "committed", "recurring");

    private final String sortBy;

    /** Rows are sorted by the key of that name in {@code committed}, the largest first, or by {@code name} or quota {@code pressure}. */
    public UsageView(String sortBy) {
        this.sortBy = sortBy;
    }

    public static List<String> caveats(JsonNode answer) {
        boolean blind = answer.path("blind").asBoolean()
                || answer.path("items")
                        .valueStream()
                        .anyMatch(item -> item.path("blind").asBoolean());
        return blind
                ? List.of("BLIND: the cluster was not being followed then, so only what Kubernetes dates is certain")
                : List.of();
    }

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        JsonNode first = answer.at("/items/0");
        if (!first.has("applications")) {
            List<JsonNode> rows = sorted(answer.path("items"));
            List<Column> columns = withAmounts(rows, Column.text("namespace", "namespace"));
            if (rows.stream().anyMatch(row -> !row.path("quotas").isEmpty())) {
                columns.add(Column.computed("tightest quota", "quota", QuotaTable::tightest));
            }
            new Table(columns, rows).print(out);
            return;
        }
        List<JsonNode> rows = new ArrayList<>(sorted(first.path("applications")));
        rows.removeIf(
                row -> FIGURES.stream().allMatch(figure -> row.path(figure).isEmpty()) && !row.has("problem"));
        rows.add(first.<ObjectNode>deepCopy().put("name", "TOTAL"));
        List<Column> columns = withAmounts(rows, Column.text("application", "name"), Column.text("kind", "kind"));
        if (rows.stream().anyMatch(row -> row.has("state"))) {
            columns.add(2, Column.text("state", "state"));
        }
        if (rows.stream().anyMatch(row -> row.has("problem"))) {
            columns.add(Column.computed(
                    "problem",
                    "problem",
                    row -> row.has("problem")
                            ? row.at("/problem/field").asText() + ": "
                                    + row.at("/problem/reason").asText()
                            : ""));
        }
        new Table(columns, rows).print(out);
        if (!first.path("quotas").isEmpty()) {
            out.println();
            QuotaTable.of(first).print(out);
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        JsonNode first = answer.at("/items/0");
        List<JsonNode> rows = sorted(first.has("applications") ? first.path("applications") : answer.path("items"));
        var columns = new ArrayList<Column>();
        (first.has("applications")
                        ? List.of("cluster", "namespace", "group", "kind", "name", "state")
                        : List.of("cluster", "namespace"))
                .forEach(field -> columns.add(Column.text(field, field)));
        FIGURES.forEach(figure -> columns.addAll(Column.everyAmount(figure, rows)));
        Stream.of(Amount.PODS, Amount.CPU, Amount.MEMORY).forEach(key -> columns.add(measured(key)));
        return new Table(columns, rows);
    }

    private static Column measured(String key) {
        return Column.amount("used " + Units.name(key), "measured", key)
                .onlyWhere(row -> row.path("measured").has(key));
    }

    private List<Column> withAmounts(List<JsonNode> rows, Column... leading) {
        var columns = new ArrayList<>(List.of(leading));
        for (String key : Column.keys(rows, "committed")) {
            if (!key.startsWith("limits.") || isSortKey(key)) {
                String name = Units.name(key);
                columns.add(Column.amount(name, "held", key));
                // Most of the time the two are equal, and a second column would only be noise.
                if (!key.equals(Amount.PODS)
                        && rows.stream()
                                .anyMatch(row -> !row.path("held")
                                        .path(key)
                                        .equals(row.path("committed").path(key)))) {
                    columns.add(Column.amount("committed " + name, "committed", key));
                }
                if (!key.equals(Amount.PODS)
                        && rows.stream().anyMatch(row -> row.path("measured").has(key))) {
                    columns.add(measured(key));
                }
            }
        }
        if (rows.stream().anyMatch(row -> !row.path("recurring").isEmpty())) {
            columns.add(Column.amount("recurring cpu", "recurring", Amount.CPU));
        }
        return columns;
    }

    private List<JsonNode> sorted(JsonNode items) {
        List<JsonNode> rows = items.valueStream().toList();
        if (sortBy.equals("name")) {
            return rows;
        } else if (sortBy.equals("pressure")) {
            return rows.stream()
                    .sorted(Comparator.comparingDouble(QuotaTable::pressure).reversed())
                    .toList();
        }
        List<String> keys = Column.keys(rows, "committed");
        String key = keys.stream()
                .filter(this::isSortKey)
                .findFirst()
                .orElseThrow(() -> Failure.badInput("--sort-by must be name, pressure or one of "
                        + keys.stream().map(Units::name).toList()));
        Comparator<JsonNode> ascending =
                Comparator.comparing(row -> row.path("committed").path(key).bigIntegerValue());
        return rows.stream().sorted(ascending.reversed()).toList();
    }

    private boolean isSortKey(String key) {
        return key.equals(sortBy) || Units.name(key).equals(Units.name(sortBy)) || key.endsWith("/" + sortBy);
    }
}
