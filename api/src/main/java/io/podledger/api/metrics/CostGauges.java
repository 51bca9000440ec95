package io.podledger.api.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Budget;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.Gauges;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.History;
import io.podledger.history.budget.BudgetQueries;
import io.podledger.history.past.Past;
import io.podledger.history.report.Report;
import io.podledger.kafka.Daemons;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** What teams spend. It is of all partitions and comes from the past, so it is worked out at most once a minute. */
public final class CostGauges {
    private static final Duration REMEMBERED = Duration.ofMinutes(1);
    /** The cost of an hour is at the pace of so long. */
    private static final Duration LATELY = Duration.ofMinutes(5);
    /** Anybody who can label a pod can make up a team. */
    private static final int MOST_TEAMS = 500;

    /** Well within a scrape's usual ten seconds: the present must not wait for the past. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private record Made(List<Gauges.Point> points, BillingTerms under, long nanos) {

        boolean isWithin(Duration age, BillingTerms terms) {
            return under.equals(terms) && System.nanoTime() - nanos < age.toNanos();
        }
    }

    private final Executor thread = Daemons.named("cost-gauges", 1);
    private volatile Made last = new Made(List.of(), BillingTerms.NONE, System.nanoTime());
    private CompletableFuture<Void> making = CompletableFuture.completedFuture(null);

    /** None while the past cannot tell. While it is slow to, the last stand for a few minutes. */
    public List<Gauges.Point> of(QueryRouter router, History history) {
        refreshIfDue(router, history)
                .copy()
                .completeOnTimeout(null, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        Made made = last;
        return made.isWithin(LATELY, router.terms()) ? made.points : List.of();
    }

    private synchronized CompletableFuture<Void> refreshIfDue(QueryRouter router, History history) {
        if (making.isDone()
                && (last.points.isEmpty()
                        || !last.isWithin(REMEMBERED, router.terms())
                        || making.isCompletedExceptionally())) {
            making = CompletableFuture.runAsync(
                    () -> last = new Made(pointsOf(router, history), router.terms(), System.nanoTime()), thread);
        }
        return making;
    }

    private static List<Gauges.Point> pointsOf(QueryRouter router, History history) {
        var points = new ArrayList<Gauges.Point>();
        try {
            BudgetQueries.of(router, history)
                    .items()
                    .forEach(budget -> budget.limits().forEach(limit -> add(budget, limit, points)));
            if (router.terms().prices() != null) {
                Report month = BudgetQueries.byTeam(
                        router,
                        history,
                        Budget.Period.MONTH
                                .around(router.now(), router.terms().zone())
                                .since());
                add("team_cost_month", month, 1, points);
                if (areLevel(router, history)) {
                    Report lately =
                            BudgetQueries.byTeam(router, history, router.now().minus(LATELY));
                    add(
                            "team_cost_hourly",
                            lately,
                            3.6e6 / (double) covered(lately).millis(),
                            points);
                }
            }
        } catch (Failure notKnown) {
            // The other series are absent meanwhile, which is not zero.
        }
        return points;
    }

    /** What a silent cluster costs is not known, and the others' part would pass for all. */
    private static boolean areLevel(QueryRouter router, History history) {
        try (var past = new Past(router, history)) {
            List<Instant> known = past.covering(null, null).clusters().stream()
                    .map(cluster -> past.of(cluster, null).known().until())
                    .toList();
            return !Collections.min(known).plus(Event.MAX_SILENCE).isBefore(Collections.max(known));
        }
    }

    private static TimeRange covered(Report report) {
        return report.coverage().stream()
                .map(Report.Coverage::range)
                .reduce(TimeRange::hull)
                .orElseThrow();
    }

    private static void add(BudgetQueries.Standing budget, BudgetQueries.Limit limit, List<Gauges.Point> points) {
        List<String> labels =
                List.of("team", budget.team(), "measure", limit.measure().field());
        points.add(new Gauges.Point("budget_limit", labels, limit.limit().doubleValue()));
        if (limit.spent() != null && limit.projected() != null) {
            points.add(new Gauges.Point("budget_spent", labels, limit.spent().doubleValue()));
            points.add(new Gauges.Point(
                    "budget_projected", labels, limit.projected().doubleValue()));
        }
    }

    private static void add(String metric, Report report, double factor, List<Gauges.Point> points) {
        ToDoubleFunction<Report.Item> cost =
                row -> Double.parseDouble(requireNonNull(row.consumption().cost()));
        var byTeam = new HashMap<String, Double>();
        report.items().stream()
                .sorted(Comparator.comparingDouble(cost).reversed())
                .forEach(row -> byTeam.merge(
                        row.owner().idle()
                                ? "(idle)"
                                : byTeam.size() >= MOST_TEAMS
                                        ? "(other)"
                                        : requireNonNullElse(row.owner().team(), Teams.UNATTRIBUTED),
                        factor * cost.applyAsDouble(row),
                        Double::sum));
        byTeam.forEach((team, money) -> points.add(
                new Gauges.Point(metric, List.of("team", team, "currency", requireNonNull(report.currency())), money)));
    }
}
