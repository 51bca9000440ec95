package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.ReportTable;
import io.podledger.api.table.Table;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

public final class ReportView implements View {

    /** What should make a reader doubt the total. */
    public static List<String> caveats(JsonNode report) {
        var caveats = new ArrayList<String>();
        report.path("notes").forEach(note -> caveats.add("PARTIAL: " + note.asText()));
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
        var rows = new ArrayList<>(report.path("items").valueStream().toList());
        var columns = new ArrayList<Column>();
        if (report.has("step")) {
            ZoneId zone = ZoneId.of(report.path("zone").asText());
            var format = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm XXX", Locale.ROOT)
                    .withZone(zone);
            columns.add(Column.text("from", "since").shownAs(time -> format.format(Instant.parse(time))));
        }
        String grouping = report.path("groupBy").asText();
        String named = switch (grouping) {
            case "application", "parent", "tree" -> "name";
            default -> grouping;
        };
        boolean oneCluster = report.path("coverage").size() == 1;
        for (String field : ReportTable.OWNER) {
            if (field.equals(named)) {
                columns.add(Column.computed(
                        report.path("teamLabel").asText(grouping),
                        field,
                        row -> row.has("unattributed")
                                ? "(none)"
                                : row.path(field).asText()));
            } else if (rows.stream().anyMatch(row -> row.has(field)) && !(field.equals("cluster") && oneCluster)) {
                columns.add(field.equals("kind") ? KindColumn.of(rows) : Column.text(field, field));
            }
        }
        rows.add(report.path("total")
                .<ObjectNode>deepCopy()
                .put(named, "TOTAL")
                .set("blindShare", report.path("blindShare")));
        for (String key : Column.keys(rows, "resourceSeconds")) {
            if (!key.startsWith("limits.")) {
                columns.add(ReportTable.hours(key)
                        .shownAs(hours -> new BigDecimal(hours)
                                .setScale(3, RoundingMode.HALF_EVEN)
                                .toPlainString()));
            }
        }
        if (report.path("blindShare").asDouble() > 0) {
            columns.add(Column.text("blind", "blindShare")
                    .shownAs(ReportView::percent)
                    .rightAligned());
        }
        new Table(columns, rows).print(out);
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
