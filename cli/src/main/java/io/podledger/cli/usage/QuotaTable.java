package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Table;
import io.podledger.model.amount.Units;
import io.podledger.model.quota.QuotaKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A namespace's quotas, a line for each resource. */
final class QuotaTable {
    private QuotaTable() {}

    static Table of(JsonNode namespace) {
        var rows = new ArrayList<JsonNode>();
        for (JsonNode quota : namespace.path("quotas")) {
            quota.path("tightest")
                    .forEach(key -> rows.add(quota.<ObjectNode>deepCopy().put("resource", key.asText())));
        }
        var columns = new ArrayList<>(List.of(
                Column.text("quota", "name"),
                Column.text("resource", "resource")
                        .shownAs(key -> QuotaKeys.isEnforced(key) ? Units.name(key) : key + " (not enforced)")));
        for (String figure : List.of("hard", "used", "held", "drift", "pending", "free")) {
            columns.add(Column.computed(figure, figure, row -> cell(row, figure))
                    .rightAligned()
                    .spare(figure.equals("drift") || figure.equals("held") ? 1 : 0));
        }
        if (rows.stream().anyMatch(row -> row.has("scopes"))) {
            columns.add(Column.computed(
                    "scopes",
                    "scopes",
                    row -> row.path("scopes")
                            .valueStream()
                            .map(QuotaTable::scope)
                            .collect(Collectors.joining(", "))));
        }
        return new Table(columns, rows);
    }

    /** How full the namespace's tightest quota resource is. */
    static String tightest(JsonNode namespace) {
        return pressure(namespace) < 0
                ? ""
                : (long) pressure(namespace) + "% of "
                        + Units.name(namespace.at("/quotas/0/tightest/0").asText());
    }

    /** As a percentage; negative where there is no quota. */
    static double pressure(JsonNode namespace) {
        JsonNode quota = namespace.at("/quotas/0");
        String key = quota.at("/tightest/0").asText();
        double hard = quota.path("hard").path(key).asDouble();
        double taken = hard - quota.path("free").path(key).asDouble();
        return key.isEmpty() ? -1 : hard == 0 ? 100 * Math.signum(taken) : 100 * taken / hard;
    }

    private static String cell(JsonNode row, String figure) {
        String key = row.path("resource").asText();
        boolean ours = List.of("held", "drift", "pending").contains(figure);
        return ours
                        && !QuotaKeys.isAboutPods(key)
                        && row.path("counted")
                                .valueStream()
                                .noneMatch(counted -> counted.asText().equals(key))
                ? ""
                : Units.human(key, row.path(figure).path(key).bigIntegerValue());
    }

    private static String scope(JsonNode term) {
        String operator = term.path("operator").asText();
        String values = term.path("values").valueStream().map(JsonNode::asText).collect(Collectors.joining("|"));
        return (term.path("key").asText() + (operator.equals("Exists") ? "" : " " + operator + " " + values)).strip();
    }
}
