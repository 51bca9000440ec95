package io.podledger.cli.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.View;
import io.podledger.cli.usage.PodsView;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who is refused, and who holds what they need: in one namespace, or else which namespaces refuse any. */
public record WhyView(int limit) implements View {
    @Override
    public void print(JsonNode answer, PrintWriter out) {
        JsonNode items = answer.path("items");
        if (!answer.has("namespace")) {
            printNamespaces(items, out);
            printQueues(answer.path("queues"), out);
            return;
        }
        long refused = answer.path("count").asLong();
        out.println(
                refused == 0
                        ? "No quota or LimitRange is refusing any application."
                        : "Refused: " + Units.counted(refused, "application"));
        if (refused > 0) {
            out.println();
            print(
                    List.of(
                            Column.text("application", "application/name"),
                            Column.text("kind", "application/kind"),
                            Column.amount("pods", "wants", Amount.PODS),
                            Column.text("quota", "quota"),
                            Column.text("resource", "resource").shownAs(Units::name),
                            ofResource("wants", "wants"),
                            ofResource("short by", "shortfall"),
                            Column.computed("", "", row -> row.has("neverFits") ? "never fits" : "")),
                    items,
                    refused,
                    out);
            items.valueStream()
                    .limit(limit)
                    .filter(row -> !row.has("quota"))
                    .forEach(row -> out.println(Text.printable(row.at("/application/name")
                                    .asText() + ": " + row.path("reason").asText())));
        }
        answer.path("held")
                .forEach(held -> printHolders(
                        held, Instant.parse(answer.at("/freshness/asOf").asText()), out));
        JsonNode stalled = answer.path("stalled");
        if (!stalled.isEmpty()) {
            out.printf("%nWaiting for something else:%n");
            print(
                    List.of(
                            Column.text("application", "name"),
                            KindColumn.of(stalled),
                            Column.text("reason", "reason"),
                            Column.text("pods", "pods").rightAligned(),
                            Column.text("queue", "queue")),
                    stalled,
                    stalled.size(),
                    out);
            stalled.valueStream()
                    .limit(limit)
                    .filter(row -> row.has("waitsFor"))
                    .forEach(row -> out.println(Text.printable(row.path("name").asText() + ": "
                            + row.path("waitsFor").asText())));
        }
        answer.path("queues")
                .forEach(queue -> printQueueHolders(
                        queue, Instant.parse(answer.at("/freshness/asOf").asText()), out));
    }

    @Override
    public Table csv(JsonNode answer) {
        List<JsonNode> rows = answer.has("namespace")
                ? within(answer, answer.path("items"))
                : answer.path("items")
                        .valueStream()
                        .flatMap(one -> within(one, one.at("/refused/largest")).stream())
                        .toList();
        var columns = new ArrayList<Column>();
        Stream.of(
                        "cluster",
                        "namespace",
                        "application/group",
                        "application/kind",
                        "application/name",
                        "quota",
                        "resource",
                        "neverFits",
                        "reason")
                .forEach(field -> columns.add(Column.text(field, field)));
        Stream.of("wants", "shortfall").forEach(figure -> columns.addAll(Column.everyAmount(figure, rows)));
        return new Table(columns, rows);
    }

    private void printNamespaces(JsonNode namespaces, PrintWriter out) {
        if (namespaces.isEmpty()) {
            out.println("No quota is refusing any application. With -n, this also shows what else waits.");
            return;
        }
        print(
                List.of(
                        Column.text("namespace", "namespace"),
                        Column.text("refused", "refused/applications").rightAligned(),
                        Column.text("largest", "refused/largest/0/application/name"),
                        Column.text("quota", "refused/largest/0/quota"),
                        Column.text("resource", "refused/largest/0/resource").shownAs(Units::name)),
                namespaces,
                namespaces.size(),
                out);
    }

    private void printQueues(JsonNode queues, PrintWriter out) {
        if (!queues.isEmpty()) {
            out.printf("%nWaiting in Kueue:%n");
            print(
                    List.of(
                            Column.text("queue", "name"),
                            Column.text("pending", "pending").rightAligned(),
                            Column.text("for", "scarcest").shownAs(Units::name),
                            Column.text("oldest in", "waiters/0/namespace"),
                            Column.text("oldest", "waiters/0/name")),
                    queues,
                    queues.size(),
                    out);
        }
    }

    private void printQueueHolders(JsonNode queue, Instant now, PrintWriter out) {
        String key = queue.path("scarcest").asText();
        ArrayNode holders = Json.MAPPER.createArrayNode();
        Stream.of("holders", "neighbours")
                .flatMap(list -> queue.path(list).valueStream())
                .filter(one -> one.path("amount").has(key))
                .forEach(holders::add);
        if (!holders.isEmpty()) {
            out.println();
            out.println(Text.printable("Who has the " + Units.name(key) + " that ClusterQueue "
                    + queue.path("name").asText() + " can use:"));
            print(
                    List.of(
                            Column.text("holder", "name"),
                            KindColumn.of(holders),
                            Column.text("namespace", "namespace"),
                            Column.text("queue", "clusterQueue"),
                            PodsView.age("since", now),
                            Column.amount("held", "amount", key)),
                    holders,
                    holders.size(),
                    out);
        }
    }

    private void printHolders(JsonNode held, Instant now, PrintWriter out) {
        String key = held.path("resource").asText();
        Function<JsonNode, String> shown = figure -> Units.human(key, figure.bigIntegerValue());
        out.println();
        out.println(Text.printable("Quota %s has %s of %s %s in use%s:"
                .formatted(
                        held.path("quota").asText(),
                        shown.apply(held.path("used")),
                        shown.apply(held.path("hard")),
                        Units.name(key),
                        held.path("idle").asLong() == 0
                                ? ""
                                : ", and " + shown.apply(held.path("idle")) + " of that does no work")));
        JsonNode holders = held.path("largest");
        print(
                List.of(
                        Column.text("holder", "name"),
                        KindColumn.of(holders),
                        Column.text("team", "team"),
                        PodsView.age("since", now),
                        Column.computed("held", "held", row -> shown.apply(row.path("held")))
                                .rightAligned(),
                        Column.computed(
                                "does no work",
                                "idle",
                                row -> row.path("idle")
                                        .propertyStream()
                                        .map(why -> shown.apply(why.getValue()) + " " + why.getKey())
                                        .collect(Collectors.joining(", ")))),
                holders,
                held.path("holders").asLong(),
                out);
    }

    /** A column that is empty throughout is left out. */
    private void print(List<Column> columns, JsonNode items, long all, PrintWriter out) {
        List<JsonNode> rows = items.valueStream().limit(limit).toList();
        if (!rows.isEmpty()) {
            new Table(
                            columns.stream()
                                    .filter(column -> rows.stream()
                                            .anyMatch(row ->
                                                    !column.shown().apply(row).isEmpty()))
                                    .toList(),
                            rows)
                    .print(out);
        }
        if (all > rows.size()) {
            out.println("and " + (all - rows.size()) + " more: raise --limit");
        }
    }

    private static Column ofResource(String heading, String figure) {
        return Column.computed(
                        heading,
                        figure,
                        row -> row.path(figure).has(row.path("resource").asText())
                                ? Units.human(
                                        row.get("resource").asText(),
                                        row.get(figure)
                                                .get(row.get("resource").asText())
                                                .bigIntegerValue())
                                : "")
                .rightAligned();
    }

    private static List<JsonNode> within(JsonNode namespace, JsonNode refusals) {
        return refusals.valueStream()
                .<JsonNode>map(one -> one.<ObjectNode>deepCopy()
                        .put("cluster", namespace.path("cluster").asText())
                        .put("namespace", namespace.path("namespace").asText()))
                .toList();
    }
}
