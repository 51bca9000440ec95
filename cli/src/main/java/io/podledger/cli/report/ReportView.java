package io.podledger.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.Teams;
import io.podledger.api.table.Column;
import io.podledger.api.table.Items;
import io.podledger.api.table.ReportTable;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.KindColumn;
import io.podledger.cli.render.MoneyColumn;
import io.podledger.cli.render.View;
import io.podledger.history.report.Report;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.NodeClasses;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public final class ReportView implements View {

    /** What should make a reader doubt the total. */
    public static List<String> caveats(JsonNode report) {
        var caveats = new ArrayList<String>();
        report.path("notes")
                .forEach(note -> caveats.add((report.path("partial").asBoolean() ? "PARTIAL: " : "") + note.asText()));
        int blind = 0;
        for (JsonNode cluster : report.path("coverage")) {
            blind += cluster.path("blindIntervals").size();
            if (cluster.path("origin").asText().equals("simulated")) {
                caveats.add("cluster " + cluster.path("cluster").asText() + " is simulated: no figure is real");
            }
        }
        if (blind > 0) {
            caveats.add(report.at("/blindTotal/coreHours").asText() + " core-hours fall in blind intervals (" + blind
                    + "), where only what Kubernetes dates is certain; -o json lists them");
        }
        report.findValues("corrections").stream()
                .flatMap(JsonNode::valueStream)
                .map(correction -> Instant.parse(correction.path("at").asText()))
                .max(Comparator.naturalOrder())
                .ifPresent(time -> caveats.add("the past in this window was last corrected at " + time
                        + ": a report from before then may differ"));
        return caveats;
    }

    @Override
    public void print(JsonNode report, PrintWriter out) {
        var rows = new ArrayList<JsonNode>();
        for (Iterator<JsonNode> items = Items.of(report).iterator();
                items.hasNext() && rows.size() < Report.Top.MOST; ) {
            rows.add(items.next());
        }
        int shown = rows.size();
        var columns = new ArrayList<Column>();
        if (report.has("step")) {
            ZoneId zone = ZoneId.of(report.path("zone").asText());
            var format = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm XXX", Locale.ROOT)
                    .withZone(zone);
            columns.add(Column.text("from", "since").shownAs(time -> format.format(Instant.parse(time))));
        }
        columns.addAll(owners(report, rows));
        rows.add(report.path("total")
                .<ObjectNode>deepCopy()
                .put("label", "TOTAL")
                .setAll(Stream.of("blindShare", "peak", "placed", "sampledShare")
                        .filter(report::has)
                        .collect(Collectors.toMap(field -> field, report::get))));
        columns.addAll(report.has("placed") ? usedBesidePlaced() : hours(rows));
        if (!report.has("placed") && ReportTable.sharesCards(report)) {
            columns.add(rounded(Column.text("card-hours", "gpuHours").rightAligned(), 3));
        }
        if (report.has("peak")) {
            Column.keys(rows, "peak").stream()
                    .filter(key -> key.equals(Amount.CPU) || key.equals(Amount.MEMORY) || Gpus.seventhsIn(key) > 0)
                    .forEach(key ->
                            columns.add(Column.amount("peak " + Units.name(key).replaceFirst(".*/", ""), "peak", key)
                                    .spare(key.equals(Amount.MEMORY) ? 3 : 0)));
        }
        if (report.has("currency")) {
            columns.add(MoneyColumn.of(
                    report.path("currency").asText()
                            + (report.path("basis").asText().equals("placed") ? "" : " placed"),
                    "cost"));
        }
        if (report.path("groupBy").asText().equals("pod")) {
            columns.add(Column.amount("cpu", "request", Amount.CPU));
            columns.add(Column.amount("memory", "request", Amount.MEMORY));
            ReportTable.evidence()
                    .forEach(column -> columns.add(column.spare(column.name().equals("offsets") ? 1 : 2)));
        }
        if (report.path("blindShare").asDouble() > 0) {
            columns.add(Column.text("blind", "blindShare")
                    .shownAs(ReportView::percent)
                    .rightAligned());
        }
        new Table(columns, rows).print(out);
        if (shown < report.path("rows").asLong()) {
            out.println("(" + shown + " of " + report.path("rows") + " rows"
                    + (shown == Report.Top.MOST ? "; -o csv has them all, by name)" : ")"));
        }
        if (Stream.of("unattributed", "prices", "teamsDigest").anyMatch(report::has)) {
            out.println();
        }
        if (report.has("unattributed")) {
            JsonNode none = report.path("unattributed");
            out.println(Text.printable(
                    "Unattributed: " + percent(none.path("share").asText()) + " of the core-hours, mostly in "
                            + String.join(
                                    ", ",
                                    none.path("namespaces").findValuesAsText("namespace").stream()
                                            .limit(3)
                                            .toList())
                            + "."));
        }
        if (report.has("prices")) {
            out.println("Prices   " + report.path("prices").asText());
        }
        if (report.has("teamsDigest")) {
            out.println("Teams    " + report.path("teamsDigest").asText());
        }
    }

    private static List<Column> hours(List<JsonNode> rows) {
        return Column.keys(rows, "resourceSeconds").stream()
                .filter(key -> key.equals(Amount.PODS) || key.startsWith("requests.") || key.endsWith("/devices"))
                .map(key -> rounded(ReportTable.hours(key), 3)
                        .spare(
                                key.equals(Amount.CPU)
                                        ? 0
                                        : key.equals(Amount.MEMORY) ? 1 : Gpus.seventhsIn(key) > 0 ? 2 : 3))
                .toList();
    }

    private static List<Column> usedBesidePlaced() {
        var columns = new ArrayList<Column>();
        for (String key : List.of(Amount.CPU, Amount.MEMORY)) {
            int spare = key.equals(Amount.CPU) ? 0 : 1;
            columns.add(rounded(ReportTable.placedHours(key), 1).spare(spare));
            columns.add(rounded(
                            Column.computed(
                                            "used",
                                            "used",
                                            ReportTable.hours(key).exact())
                                    .rightAligned(),
                            1)
                    .onlyWhere(row -> row.path("sampledShare").asDouble() > 0)
                    .spare(spare));
        }
        columns.add(Column.text("sampled", "sampledShare")
                .shownAs(ReportView::percent)
                .rightAligned());
        return columns;
    }

    private static Column rounded(Column hours, int decimals) {
        return hours.shownAs(exact -> new BigDecimal(exact)
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString())
                .onlyWhere(row -> !row.has("idle"));
    }

    /** In the order of the levels. The first also names the rows that are nobody's. */
    private static List<Column> owners(JsonNode report, List<JsonNode> rows) {
        var columns = new LinkedHashMap<String, Column>();
        for (String level : ReportTable.levels(report)) {
            List<String> fields = switch (level) {
                case "cluster", "team", "node", "queue", "outcome", "label" -> List.of(level);
                case "namespace" -> List.of("cluster", level);
                case "pod" -> List.of("cluster", "namespace", "name", "pod");
                default -> List.of("cluster", "namespace", "kind", "name");
            };
            fields.stream()
                    .filter(field -> !field.equals("cluster")
                            || level.equals(field)
                            || report.path("coverage").size() > 1)
                    .forEach(field -> columns.putIfAbsent(
                            field,
                            owner(report, rows, field, field.equals("name") && !level.equals("pod") ? level : field)));
        }
        if (rows.stream().anyMatch(row -> row.has("team") || row.has("teams"))) {
            columns.putIfAbsent("team", owner(report, rows, "team", "team"));
        }
        var all = new ArrayList<>(columns.values());
        Column first = all.get(0);
        all.set(
                0,
                Column.computed(
                        first.heading(),
                        first.name(),
                        row -> row.has("idle")
                                ? ("idle "
                                                + (first.name().equals("node")
                                                        ? NodeClasses.brief(row.path("nodeClass")
                                                                .asText())
                                                        : first.name().equals("cluster")
                                                                ? row.path("cluster")
                                                                        .asText()
                                                                : ""))
                                        .strip()
                                : row.path("label").asText(first.shown().apply(row))));
        return all;
    }

    private static Column owner(JsonNode report, List<JsonNode> rows, String field, String heading) {
        Column column = switch (field) {
            case "kind" -> KindColumn.of(rows).spare(2);
            case "node" ->
                Column.computed(
                        heading,
                        field,
                        row -> NodeClasses.brief(row.path("nodeClass").asText("(no node)")));
            case "team" ->
                Column.computed(
                                report.path("teamLabel").asText(heading),
                                field,
                                row -> row.has("teams")
                                        ? row.path("teams")
                                                .valueStream()
                                                .map(JsonNode::asText)
                                                .collect(Collectors.joining(","))
                                        : row.path(field).asText(Teams.UNATTRIBUTED))
                        .onlyWhere(row -> !row.has("idle"));
            case "queue", "outcome" ->
                Column.computed(heading, field, row -> row.path(field).asText("(none)"))
                        .onlyWhere(row -> !row.has("idle"));
            case "label" ->
                Column.computed(
                                report.path("label").asText(),
                                field,
                                row -> row.path("labelValue").asText("(none)"))
                        .onlyWhere(row -> !row.has("idle"));
            case "name" ->
                Column.computed(heading, field, row -> row.path(field).asText("(none)"))
                        .onlyWhere(row -> !row.has("idle"));
            default -> Column.text(heading, field);
        };
        return column.onlyWhere(row -> !row.has("label"));
    }

    /** Rounded up, so that only none shows as none. */
    static String percent(String share) {
        return share.isEmpty()
                ? ""
                : new BigDecimal(share)
                                .movePointRight(2)
                                .setScale(1, RoundingMode.UP)
                                .stripTrailingZeros()
                                .toPlainString()
                        + "%";
    }

    @Override
    public Table csv(JsonNode report) {
        return ReportTable.of(report);
    }
}
