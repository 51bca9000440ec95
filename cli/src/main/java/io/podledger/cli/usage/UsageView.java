package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.Top;
import io.podledger.cli.render.View;
import io.podledger.kinds.spi.Definition;
import io.podledger.model.Failure;
import io.podledger.model.Problem;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Namespaces, or one namespace by application. */
public final class UsageView implements View {
    private static final List<String> FIGURES =
            List.of("held", "placed", "declared", "committed", "recurring", "waiting");

    private final String sortBy;
    private final boolean withChildren;
    private final boolean selected;
    private final int top;

    /** With {@code selected}, the answer is a list of applications. */
    public UsageView(String sortBy, boolean withChildren, boolean selected, int top) {
        this.top = top;
        this.sortBy = sortBy;
        this.withChildren = withChildren;
        this.selected = selected;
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
        if (!selected && !first.has("applications")) {
            List<JsonNode> rows = sorted(answer.path("items").valueStream().toList());
            List<Column> columns = withAmounts(rows, Column.text("namespace", "namespace"));
            if (rows.stream().anyMatch(row -> !row.path("quotas").isEmpty())) {
                columns.add(Column.computed("tightest quota", "quota", QuotaTable::tightest));
            }
            new Table(columns, Top.of(rows, top)).print(out);
            Top.noteTheRest(rows, top, out);
            return;
        }
        JsonNode applications = selected ? answer.path("items") : first.path("applications");
        Optional<String> key = sortKey(applications.valueStream().toList());
        List<JsonNode> rows = ApplicationRows.of(applications, withChildren, some -> sorted(some, key));
        rows.removeIf(
                row -> FIGURES.stream().allMatch(figure -> row.path(figure).isEmpty()) && !row.has("problem"));
        List<JsonNode> named = Top.of(rows, top);
        var shown = new ArrayList<>(named);
        shown.add(
                (selected ? ApplicationRows.total(rows, FIGURES) : first.<ObjectNode>deepCopy()).put("name", "TOTAL"));
        new Table(applicationColumns(named, shown), shown).print(out);
        Top.noteTheRest(rows, top, out);
        if (!first.path("quotas").isEmpty()) {
            out.println();
            QuotaTable.of(first).print(out);
        }
        if (first.has("refused")) {
            out.println();
            first.at("/refused/largest")
                    .valueStream()
                    .filter(one -> one.has("neverFits"))
                    .limit(3)
                    .forEach(one -> out.println(
                            Text.printable(one.at("/application/name").asText() + " can never fit quota "
                                    + one.path("quota").asText() + ".")));
            out.println("Refused: "
                    + Units.counted(first.at("/refused/applications").asLong(), "application")
                    + "; see `podledger why`.");
        }
    }

    @Override
    public Table csv(JsonNode answer) {
        JsonNode first = answer.at("/items/0");
        List<JsonNode> rows = sorted((first.has("applications") ? first.path("applications") : answer.path("items"))
                .valueStream()
                .toList());
        boolean ofApplications = selected || first.has("applications");
        var columns = new ArrayList<Column>();
        (ofApplications
                        ? List.of("cluster", "namespace", "group", "kind", "name", "state")
                        : List.of("cluster", "namespace"))
                .forEach(field -> columns.add(Column.text(field, field)));
        FIGURES.forEach(figure -> columns.addAll(Column.everyAmount(figure, rows)));
        Stream.of(Amount.PODS, Amount.CPU, Amount.MEMORY).forEach(key -> columns.add(measured(key)));
        if (ofApplications) {
            Stream.of("team", "queue", "parent/group", "parent/kind", "parent/name")
                    .forEach(field -> columns.add(Column.text(field, field)));
            columns.addAll(Column.everyLabel(rows));
        }
        return new Table(columns, Top.of(rows, top));
    }

    /** A column that would say the same in every row is left out. */
    private List<Column> applicationColumns(List<JsonNode> applications, List<JsonNode> rows) {
        var leading = new ArrayList<Column>();
        if (selected) {
            leading.add(Column.text("namespace", "namespace"));
        }
        leading.add(Column.computed(
                "application",
                "name",
                row -> "  ".repeat(row.path("depth").asInt()) + row.path("name").asText()));
        leading.add(KindColumn.of(applications));
        if (applications.stream().anyMatch(row -> row.has("state") || row.has("reserved"))) {
            leading.add(Column.computed(
                    "state", "state", row -> row.path("state").asText(row.has("reserved") ? "(reserved)" : "")));
        }
        if (applications.stream().map(row -> row.path("team")).distinct().count() > 1) {
            leading.add(Column.text("team", "team").spare(3));
        }
        List<Column> columns = withAmounts(rows, leading.toArray(Column[]::new));
        if (applications.stream()
                .anyMatch(row -> row.has("queue") && !row.path("waiting").isEmpty())) {
            columns.add(Column.text("queue", "queue").spare(2));
        }
        if (applications.stream().anyMatch(row -> row.has("problem"))) {
            columns.add(Column.computed("problem", "problem", row -> describe(row.path("problem"))));
        }
        return columns;
    }

    private static String describe(JsonNode problem) {
        String field = problem.path("field").asText();
        return field.equals(Definition.UNKNOWN_SIZE)
                ? "size unknown"
                : new Problem(field, problem.path("reason").asText()).toString();
    }

    private static Column measured(String key) {
        return Column.amount("used " + Units.name(key), "measured", key)
                .onlyWhere(row -> row.path("measured").has(key));
    }

    private List<Column> withAmounts(List<JsonNode> rows, Column... leading) {
        var columns = new ArrayList<>(List.of(leading));
        for (String key : Column.keys(rows, "committed")) {
            if (!key.matches("limits\\..*|persistentvolumeclaims|.*\\.storageclass\\..*") || isSortKey(key)) {
                String name = Units.name(key);
                columns.add(Column.amount(name.replaceFirst("^nvidia.com/", ""), "held", key)
                        .spare(
                                isSortKey(key)
                                                || List.of(Amount.PODS, Amount.CPU, Amount.MEMORY)
                                                        .contains(key)
                                        ? 0
                                        : Gpus.seventhsIn(key) > 0 ? 1 : 4));
                // Most of the time the two are equal, and a second column would only be noise.
                if (!key.equals(Amount.PODS)
                        && rows.stream()
                                .anyMatch(row -> !row.path("held")
                                        .path(key)
                                        .equals(row.path("committed").path(key)))) {
                    columns.add(
                            Column.amount("committed " + name, "committed", key).spare(key.equals(Amount.CPU) ? 2 : 5));
                }
                if (!key.equals(Amount.PODS)
                        && rows.stream().anyMatch(row -> row.path("measured").has(key))) {
                    columns.add(measured(key).spare(3));
                }
            }
        }
        for (String key : Column.keys(rows, "waiting")) {
            if ((key.equals(Amount.CPU) || key.contains("/"))
                    && rows.stream().anyMatch(row -> !row.path("waiting").isEmpty())) {
                columns.add(Column.amount("waiting " + Units.name(key), "waiting", key)
                        .spare(key.equals(Amount.CPU) ? 2 : 5));
            }
        }
        if (rows.stream().anyMatch(row -> !row.path("recurring").isEmpty())) {
            columns.add(Column.amount("recurring cpu", "recurring", Amount.CPU).spare(6));
        }
        return columns;
    }

    private List<JsonNode> sorted(List<JsonNode> rows) {
        return sorted(rows, sortKey(rows));
    }

    private List<JsonNode> sorted(List<JsonNode> rows, Optional<String> key) {
        Comparator<JsonNode> ascending = sortBy.equals("pressure")
                ? Comparator.comparingDouble(QuotaTable::pressure)
                : Comparator.comparing(
                        row -> row.path("committed").path(key.orElse("")).bigIntegerValue());
        return rows.stream().sorted(ascending.reversed()).toList();
    }

    /** Empty if the order is not by a resource. */
    private Optional<String> sortKey(List<JsonNode> rows) {
        if (sortBy.equals("name") || sortBy.equals("pressure")) {
            return Optional.empty();
        }
        List<String> keys = Column.keys(rows, "committed");
        return Optional.of(keys.stream()
                .filter(this::isSortKey)
                .findFirst()
                .orElseThrow(() -> Failure.badInput("--sort-by must be name, pressure or one of "
                        + keys.stream().map(Units::name).toList())));
    }

    private boolean isSortKey(String key) {
        return key.equals(sortBy) || Units.name(key).equals(Units.name(sortBy)) || key.endsWith("/" + sortBy);
    }
}
