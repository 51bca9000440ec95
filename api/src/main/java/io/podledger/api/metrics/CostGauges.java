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
import io.podledger.history.report.Report;
import io.podledger.model.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What teams spend. It is of all partitions and comes from the past, so it is worked out at most once a minute. */
public final class CostGauges {
    private static final Duration REMEMBERED = Duration.ofMinutes(1);
    /** The cost of an hour is at the pace of so long. */
    private static final Duration LATELY = Duration.ofMinutes(5);
    /** Anybody who can label a pod can make up a team. */
    private static final int MOST_TEAMS = 500;

    private List<Gauges.Point> points = List.of();
    private BillingTerms under = BillingTerms.NONE;
    private long madeAtNanos;

    /** None while the past cannot tell. */
    public synchronized List<Gauges.Point> of(QueryRouter router, History history) {
        BillingTerms terms = router.terms();
        if (points.isEmpty() || !terms.equals(under) || System.nanoTime() - madeAtNanos > REMEMBERED.toNanos()) {
            var found = new ArrayList<Gauges.Point>();
            try {
                BudgetQueries.of(router, history)
                        .items()
                        .forEach(budget -> budget.limits().forEach(limit -> add(budget, limit, found)));
                if (terms.prices() != null) {
                    add(
                            "team_cost_month",
                            BudgetQueries.byTeam(
                                    router,
                                    history,
                                    Budget.Period.MONTH
                                            .around(router.now(), terms.zone())
                                            .since()),
                            1,
                            found);
                    Report lately =
                            BudgetQueries.byTeam(router, history, router.now().minus(LATELY));
                    add(
                            "team_cost_hourly",
                            lately,
                            3.6e6
                                    / (double) lately.coverage().stream()
                                            .map(Report.Coverage::range)
                                            .reduce(TimeRange::hull)
                                            .orElseThrow()
                                            .millis(),
                            found);
                }
            } catch (Failure notKnown) {
                // The other series are absent meanwhile, which is not zero.
            }
            points = found;
            under = terms;
            madeAtNanos = System.nanoTime();
        }
        return points;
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
