package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.billing.Money;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the books differ from a statement that was closed. */
record Adjustments(String month, boolean unchanged, String currency, List<Line> items, List<String> causes) {
    /** Rows are rounded along their running total, so a change to one can move the last digit of the others. */
    private static final BigDecimal ROUNDING = new BigDecimal("0.000001");

    record Line(String team, String closed, String now, String adjustment) {}

    static Adjustments between(JsonNode closed, JsonNode now) {
        Map<String, BigDecimal> was = totals(closed);
        Map<String, BigDecimal> is = totals(now);
        var lines = new ArrayList<Line>();
        for (String team : Stream.concat(was.keySet().stream(), is.keySet().stream())
                .distinct()
                .sorted()
                .toList()) {
            BigDecimal before = was.getOrDefault(team, BigDecimal.ZERO);
            BigDecimal after = is.getOrDefault(team, BigDecimal.ZERO);
            if (after.subtract(before).abs().compareTo(ROUNDING) >= 0) {
                lines.add(new Line(team, Money.text(before), Money.text(after), Money.text(after.subtract(before))));
            }
        }
        boolean unchanged = closed.path("digest").equals(now.path("digest"));
        return new Adjustments(
                closed.path("month").asText(),
                unchanged,
                closed.at("/report/currency").asText(),
                lines,
                unchanged ? List.of() : causes(closed.path("report"), now.path("report")));
    }

    private static Map<String, BigDecimal> totals(JsonNode statement) {
        return TeamBill.allIn(statement).stream().collect(Collectors.toMap(TeamBill::team, TeamBill::total));
    }

    private static List<String> causes(JsonNode closed, JsonNode now) {
        Set<String> told = accounts(closed).collect(Collectors.toSet());
        List<String> news = accounts(now).filter(one -> !told.contains(one)).toList();
        return news.isEmpty()
                ? List.of(
                        "the books name no correction, so they were rebuilt, restored or upgraded: `podledger verify` compares them with the log")
                : news;
    }

    /** All that a report says of how it came about. */
    private static Stream<String> accounts(JsonNode report) {
        return Stream.concat(
                report.path("coverage").valueStream().flatMap(covered -> {
                    String cluster = covered.path("cluster").asText();
                    return Stream.concat(
                            Stream.of("cluster " + cluster + " is now on record from "
                                    + covered.path("since").asText() + " to "
                                    + covered.path("until").asText()),
                            covered.path("corrections").valueStream().map(one -> describe(cluster, one)));
                }),
                report.path("notes").valueStream().map(JsonNode::asText));
    }

    private static String describe(String cluster, JsonNode correction) {
        String why = switch (correction.path("cause").asText()) {
            case "gap" -> "late news of a blind interval";
            case "clock" -> "a clock that had leapt";
            default -> "a repair";
        };
        return "at %s, %s corrected %s from %s to %s"
                .formatted(
                        correction.path("at").asText(),
                        why,
                        cluster
                                + (correction.has("namespace")
                                        ? "/" + correction.get("namespace").asText()
                                        : ""),
                        correction.path("since").asText(),
                        correction.path("until").asText());
    }
}
