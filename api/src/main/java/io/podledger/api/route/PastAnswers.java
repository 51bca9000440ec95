package io.podledger.api.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.api.table.Items;
import io.podledger.history.History;
import io.podledger.history.budget.BudgetQueries;
import io.podledger.history.parquet.ParquetDays;
import io.podledger.history.past.BlindQueries;
import io.podledger.history.past.ChangeQueries;
import io.podledger.history.past.HistoryQueries;
import io.podledger.history.past.Past;
import io.podledger.history.past.PastQueries;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.history.runs.RunSummaries;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Completion;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers the routes that ask about the past. Any instance can, from its own history. */
public record PastAnswers(QueryRouter router, History history) {

    private static final Set<Route> ROUTES = EnumSet.of(
            Route.HISTORY,
            Route.REPORT,
            Route.CHANGES,
            Route.BLIND_INTERVALS,
            Route.COMPLETION,
            Route.COMPLETIONS,
            Route.RUNS,
            Route.WAIT,
            Route.BUDGETS,
            Route.STATEMENT,
            Route.EXPORT,
            Route.EXPORT_DAY);

    public static boolean answers(Route route, Question question) {
        return ROUTES.contains(route) || question.optional("at") != null;
    }

    /** A report's rows are read as the reader asks for them, which it must do before it returns. */
    public <T> T report(Report.Request request, Report.@Nullable Top top, Function<ObjectNode, T> reader) {
        try (var past = new Past(router, history)) {
            ReportQueries.Streamed report = ReportQueries.stream(past, request, top);
            return reader.apply(Items.streamed((ObjectNode) Json.tree(report.head()), report.items()));
        }
    }

    public void exportDay(Question question, Consumer<String> digest, OutputStream out) throws IOException {
        ParquetDays.Table table = requireNonNull(question.choice("table", ParquetDays.Table.class));
        if (!question.name("day").matches("\\d{4}-\\d\\d-\\d\\d")) {
            throw Failure.badInput("day must be a date such as 2026-03-01");
        }
        LocalDate day = LocalDate.ofInstant(requireNonNull(question.time("day", router.now())), ZoneOffset.UTC);
        try (var past = new Past(router, history)) {
            var days = new ParquetDays(past);
            digest.accept(days.digestOf(table, day));
            days.write(table, day, out);
        }
    }

    Object answer(Route route, Question question) {
        Instant now = router.now();
        Instant at = question.time("at", now);
        if (route == Route.WAIT) {
            return new RunWait(router, history, question).answer();
        } else if (route == Route.BUDGETS) {
            return BudgetQueries.of(router, history);
        } else if (route == Route.REPORT) {
            return report(question.under(router.terms()).report(now, false), question.top(), Json::tree);
        }
        try (var past = new Past(router, history)) {
            if (at != null) {
                return answerAt(route, question, past, new PastQueries(past, at));
            }
            return switch (route) {
                case HISTORY ->
                    HistoryQueries.history(
                            past,
                            namespace(past, question),
                            question.time("since", now),
                            question.time("until", now),
                            question.points());
                case CHANGES ->
                    ChangeQueries.changes(
                            past,
                            namespace(past, question),
                            question.since(now),
                            question.time("until", now),
                            requireNonNullElse(
                                    question.choice("sortBy", ChangeQueries.Order.class), ChangeQueries.Order.TIME),
                            question.paging());
                case BLIND_INTERVALS ->
                    BlindQueries.intervals(
                            past.of(cluster(past, question), null),
                            question.time("since", now),
                            question.time("until", now),
                            question.paging());
                case COMPLETION -> {
                    Found<Completion> run = new CompletionQueries(past)
                            .completion(
                                    question.optionalName("cluster"), requireNonNullElse(question.optional("id"), ""));
                    yield new Billing(router)
                            .completions(past, List.of(run.value()))
                            .get(0)
                            .set("freshness", Json.tree(run.freshness()));
                }
                case COMPLETIONS -> {
                    var runs = new CompletionQueries(past)
                            .completions(
                                    question.optionalName("cluster"),
                                    question.completionFilter(router.terms().teams(), now),
                                    question.completionView(),
                                    question.paging());
                    yield ((ObjectNode) Json.tree(runs.withoutItems()))
                            .set(
                                    "items",
                                    Json.MAPPER
                                            .createArrayNode()
                                            .addAll(new Billing(router)
                                                    .completions(
                                                            past, runs.page().items())));
                }
                case RUNS ->
                    RunSummaries.of(
                            past,
                            question.optionalName("cluster"),
                            question.completionFilter(router.terms().teams(), now),
                            requireNonNullElse(
                                    question.choice("groupBy", RunSummaries.GroupBy.class), RunSummaries.GroupBy.TEAM));
                case EXPORT -> new ParquetDays(past).index(question.time("since", now), question.time("until", now));
                default -> throw new IllegalArgumentException(route + " has no answer in JSON");
            };
        }
    }

    private static Object answerAt(Route route, Question question, Past past, PastQueries then) {
        Listing listing = question.listing();
        String only = question.optionalName("namespace");
        return switch (route) {
            case NAMESPACES ->
                only == null
                        ? then.namespaces(cluster(past, question), listing)
                        : then.breakdown(new NamespaceKey(cluster(past, question), only), question.isTrue("pods"));
            case NAMESPACE -> then.namespace(namespace(past, question));
            case APPLICATIONS -> then.applications(namespace(past, question), question.paging());
            case APPLICATION ->
                then.application(namespace(past, question), question.name("kind"), question.name("name"));
            default -> throw new IllegalArgumentException(route + " takes no time");
        };
    }

    private static NamespaceKey namespace(Past past, Question question) {
        return new NamespaceKey(cluster(past, question), question.name("ns"));
    }

    private static String cluster(Past past, Question question) {
        return past.cluster(question.optionalName("cluster"));
    }
}
