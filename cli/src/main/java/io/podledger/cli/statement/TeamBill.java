package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Teams;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** One team's rows of a statement. What nobody used is a team of its own here. */
record TeamBill(String team, List<JsonNode> rows) {
    static final String IDLE = "(idle)";

    static List<TeamBill> allIn(JsonNode statement) {
        return statement
                .at("/report/items")
                .valueStream()
                .collect(Collectors.groupingBy(
                        row -> row.has("idle") ? IDLE : row.path("team").asText(Teams.UNATTRIBUTED),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .entrySet()
                .stream()
                .map(team -> new TeamBill(team.getKey(), team.getValue()))
                .toList();
    }

    BigDecimal total() {
        return sum("/cost");
    }

    BigDecimal idle() {
        return sum("/costs/" + Cost.IDLE);
    }

    BigDecimal shared() {
        return sum("/costs/" + Cost.SHARED);
    }

    BigDecimal own() {
        return total().subtract(idle()).subtract(shared());
    }

    /** Of the figure at a JSON pointer. */
    BigDecimal sum(String pointer) {
        return rows.stream()
                .map(row -> new BigDecimal(row.at(pointer).asText("0")))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
