package io.podledger.api.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.PricesFile;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.billing.TeamsFile;
import io.podledger.aggregate.query.Grant;
import io.podledger.history.past.Past;
import io.podledger.history.report.Report;
import io.podledger.kinds.reader.Field;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A month's bill by team and namespace, with the prices and teams that made it. */
public final class Statements {
    private Statements() {}

    /** The body may have {@code prices} and {@code teams}, as a statement does, to take the place of the server's. */
    public static ObjectNode of(PastAnswers books, Question question, byte[] body) {
        if (!books.router().grant().isUnconfined()) {
            throw Grant.refusal("a statement, which is of all clusters");
        }
        BillingTerms terms = HttpRequests.parse(body, () -> termsIn(body))
                .orElse(books.router().terms());
        Prices prices = terms.prices();
        if (prices == null) {
            throw Failure.badInput("a statement needs prices: see serve's --prices");
        }
        YearMonth month = monthOf(question.under(terms), books.router().now());
        var answers = new PastAnswers(books.router().under(terms), books.history());
        Report.Request request = question.with("since", month.toString())
                .with("until", month.plusMonths(1).toString())
                .with("groupBy", "team,namespace")
                .with("basis", "placed")
                .under(terms)
                .report(books.router().now(), false);
        requireFinal(answers, month, requireNonNull(request.until()));
        ObjectNode statement = Json.MAPPER
                .createObjectNode()
                .put("month", month.toString())
                .put(
                        "closedAt",
                        books.router().now().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("shareIdle", request.shareIdle());
        statement.set("shareNamespaces", Json.tree(request.shareNamespaces()));
        statement.set("prices", PricesFile.write(prices));
        statement.set("teams", TeamsFile.write(terms.teams()));
        statement.set("report", answers.report(request, null, Json::tree));
        return statement.put("digest", digestOf(statement));
    }

    /** Of the question, the terms and every figure, and not of when it was closed or what was noted. */
    public static String digestOf(JsonNode statement) {
        JsonNode report = statement.path("report");
        return Json.digest(List.of(
                Stream.of("month", "shareIdle", "shareNamespaces", "prices", "teams")
                        .map(statement::path)
                        .toList(),
                Stream.concat(
                                Stream.of(report.path("total")),
                                report.path("items").valueStream())
                        .map(row -> Stream.of(
                                        "team", "cluster", "namespace", "idle", "resourceSeconds", "cost", "costs")
                                .map(row::path)
                                .toList())
                        .toList()));
    }

    private static Optional<BillingTerms> termsIn(byte[] body) {
        JsonNode given;
        try {
            given = Json.MAPPER.readTree(body);
        } catch (IOException e) {
            throw Failure.badInput("the body must be empty, or JSON with prices and teams");
        }
        if (given.isEmpty()) {
            return Optional.empty();
        }
        Field document = Field.root(given).only("prices", "teams");
        Prices prices = PricesFile.read(document.get("prices").require());
        return Optional.of(new BillingTerms(
                document.get("teams").isPresent()
                        ? TeamsFile.read(document.get("teams"), BillingTerms.zoneOf(prices))
                        : Teams.NONE,
                prices));
    }

    private static YearMonth monthOf(Question question, Instant now) {
        String month = question.name("month");
        if (!month.matches("2\\d{3}-(0[1-9]|1[0-2])|(this|last)[ -]?month")) {
            throw Failure.badInput("month must be one such as 2026-11, or last-month");
        }
        ZoneId zone = requireNonNullElse(question.zone(), ZoneOffset.UTC);
        return YearMonth.from(TimeParser.parse("month", month, zone, now).atZone(zone));
    }

    private static void requireFinal(PastAnswers books, YearMonth month, Instant end) {
        try (var past = new Past(books.router(), books.history())) {
            for (String cluster : past.clusters(null, null)) {
                Instant settled = past.beginsAfter(cluster, end)
                        ? end
                        : past.of(cluster, null).finalUntil();
                if (settled.isBefore(end)) {
                    throw Failure.outOfRange(month + " is not final: it ends at " + end + ", and the books of cluster "
                            + cluster + " may still change from " + settled + " on");
                }
            }
        }
    }
}
