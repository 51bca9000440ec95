package io.podledger.api.table;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.billing.Teams;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Units;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report for a spreadsheet, the same from the command and from the API. */
public final class ReportTable {
    public static final List<String> OWNER = List.of("cluster", "namespace", "team", "kind", "name", "pod", "uid");

    private ReportTable() {}

    public static Table of(JsonNode report) {
        var columns = new ArrayList<Column>();
        Stream.of(List.of("since", "until"), OWNER, List.of("group", "unattributed"))
                .flatMap(List::stream)
                .forEach(field -> columns.add(owner(report, field)));
        List<String> keys = Column.keys(List.of(report.path("total")), "resourceSeconds");
        keys.forEach(key -> columns.add(hours(key)));
        keys.forEach(key -> columns.add(seconds(key)));
        columns.add(Column.text("blindShare", "blindShare"));
        if (levels(report).stream().anyMatch(Set.of("application", "tree", "pod")::contains)) {
            columns.add(Column.computed(
                    "teams",
                    "teams",
                    row -> joined(row.path("teams").valueStream().map(JsonNode::asText))));
        }
        columns.add(Column.computed(
                "partial", "partial", row -> report.path("partial").asText()));
        columns.add(Column.computed(
                "origin",
                "origin",
                row -> joined(report.path("coverage").findValuesAsText("origin").stream()
                        .distinct())));
        if (levels(report).contains("pod")) {
            columns.addAll(evidence());
            keys.forEach(key -> columns.add(Column.amount("request." + key, "request", key)));
        }
        if (levels(report).contains("node")) {
            columns.add(Column.text("nodeClass", "nodeClass"));
        }
        Stream.of("queue", "outcome")
                .filter(levels(report)::contains)
                .forEach(level -> columns.add(Column.text(level, level)));
        if (report.has("label")) {
            columns.add(Column.computed(
                    "label",
                    "labels." + report.path("label").asText(),
                    row -> row.path("labelValue").asText()));
        }
        if (report.has("peak")) {
            columns.addAll(Column.everyAmount("peak", List.of(report)));
        }
        if (report.has("placed")) {
            Column.keys(List.of(report.path("placed")), "resourceSeconds")
                    .forEach(key -> columns.add(placedHours(key)));
            columns.add(Column.text("sampledShare", "sampledShare"));
        }
        if (report.has("currency")) {
            columns.add(Column.text("idle", "idle"));
            columns.add(Column.text("cost", "cost").rightAligned());
            columns.add(Column.computed(
                    "currency", "currency", row -> report.path("currency").asText()));
            columns.add(Column.computed(
                    "unpriced",
                    "unpriced",
                    row -> joined(row.path("unpriced").propertyStream().map(Map.Entry::getKey))));
            columns.add(Column.computed(
                    "prices", "prices", row -> report.path("prices").asText()));
        }
        if (sharesCards(report)) {
            columns.add(Column.text("gpuHours", "gpuHours"));
        }
        if (report.has("teamsDigest")) {
            columns.add(Column.computed(
                    "teamsDigest",
                    "teamsDigest",
                    row -> report.path("teamsDigest").asText()));
        }
        return new Table(columns, Items.of(report));
    }

    /** Whether the hours of physical cards are not simply those of one resource. */
    public static boolean sharesCards(JsonNode report) {
        JsonNode total = report.path("total");
        BigDecimal cards = total.path("gpuHours").decimalValue();
        return cards.signum() > 0
                && total.path("resourceSeconds")
                        .propertyStream()
                        .noneMatch(one -> one.getKey().endsWith("/gpu")
                                && Consumption.hours(
                                                        one.getKey(),
                                                        new BigDecimal(
                                                                one.getValue().asText()))
                                                .compareTo(cards)
                                        == 0);
    }

    /** What it is grouped by is never empty: a spreadsheet that groups by it again would drop the row. */
    private static Column owner(JsonNode report, String field) {
        List<String> levels = levels(report);
        String clusters = String.join("+", report.path("coverage").findValuesAsText("cluster"));
        boolean groups = levels.contains(field)
                || (List.of("namespace", "name").contains(field)
                        && levels.stream().anyMatch(Set.of("application", "tree", "parent", "pod")::contains));
        return Column.computed(
                field,
                field,
                row -> row.path(field)
                        .asText(
                                field.equals("cluster")
                                        ? clusters
                                        : groups && row.has("idle")
                                                ? "(idle)"
                                                : groups && field.equals("team") ? Teams.UNATTRIBUTED : ""));
    }

    public static Column hours(String key) {
        String name = switch (key) {
            case Amount.PODS -> "pod-hours";
            case Amount.CPU -> "core-hours";
            case Amount.MEMORY -> "GiB-hours";
            default -> Units.name(key) + (Units.isBytes(key) ? " GiB-hours" : " hours");
        };
        return Column.computed(
                        name,
                        name,
                        row -> Consumption.hours(key, new BigDecimal(seconds(row, key)))
                                .toPlainString())
                .rightAligned();
    }

    public static Column seconds(String key) {
        return Column.computed(key, "resourceSeconds." + key, row -> seconds(row, key));
    }

    /** Of what was placed, in a report of what was used. */
    public static Column placedHours(String key) {
        Column used = hours(key);
        return Column.computed(
                        "placed " + used.heading(),
                        "placed." + used.name(),
                        row -> row.has("placed") ? used.exact().apply(row.get("placed")) : "")
                .rightAligned();
    }

    private static String seconds(JsonNode row, String key) {
        return row.path("resourceSeconds").path(key).asText("0");
    }

    /** What it is grouped by, in order. */
    public static List<String> levels(JsonNode report) {
        return Stream.concat(
                        Stream.of(report.path("groupBy")), report.path("thenBy").valueStream())
                .map(JsonNode::asText)
                .toList();
    }

    private static String joined(Stream<String> names) {
        return names.collect(Collectors.joining(" "));
    }

    /** What stands behind a pod's row. */
    public static List<Column> evidence() {
        return List.of(
                Column.text("from", "from"),
                Column.text("to", "to"),
                Column.computed(
                        "team from",
                        "teamFrom",
                        row -> joined(row.path("teamFrom").valueStream().map(JsonNode::asText))),
                Column.text("partition", "partition"),
                Column.computed(
                        "offsets",
                        "offsets",
                        row -> joined(row.path("offsets").valueStream().map(JsonNode::asText))));
    }
}
