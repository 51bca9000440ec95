package io.podledger.history.budget;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Budget;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.History;
import io.podledger.history.past.Basis;
import io.podledger.history.past.Past;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far each team has come with its budget: by what it has had placed, in all clusters, with no share of anything. */
public final class BudgetQueries {
    /**
     * One limit of a budget. What is spent is absent for a cost where there are no prices.
     *
     * @param projected what it will have spent when the budget renews, at its pace so far
     */
    public record Limit(
            Budget.Measure measure,
            BigDecimal limit,
            @Nullable BigDecimal spent,
            @Nullable BigDecimal left,
            @Nullable BigDecimal projected) {
        public boolean isReached() {
            return left != null && left.signum() == 0;
        }
    }

    /**
     * One team's budget.
     *
     * @param runsOutAt at its pace so far, if that is before it renews
     * @param partial something is missing from what is spent, so it may be exhausted without saying so
     */
    public record Standing(
            String team,
            Budget.Period per,
            Instant since,
            Instant renewsAt,
            Instant asOf,
            boolean enforce,
            boolean exhausted,
            @Nullable Instant runsOutAt,
            List<Limit> limits,
            boolean partial) {
        double share() {
            return limits.stream()
                    .filter(one -> one.spent != null)
                    .mapToDouble(one ->
                            one.isReached() ? 1 : requireNonNull(one.spent).doubleValue() / one.limit.doubleValue())
                    .max()
                    .orElse(0);
        }
    }

    /** The fullest comes first. */
    public record Budgets(List<Standing> items, @Nullable String currency, String zone, List<String> notes) {}

    private BudgetQueries() {}

    public static Budgets of(QueryRouter router, History history) {
        if (!router.grant().isUnconfined()) {
            throw Grant.refusal("budgets, which are of all clusters");
        }
        BillingTerms terms = router.terms();
        var reports = new EnumMap<Budget.Period, Report>(Budget.Period.class);
        var notes = new LinkedHashSet<String>();
        var items = new ArrayList<Standing>();
        terms.teams().budgets().forEach((team, budget) -> {
            TimeRange period = budget.per().around(router.now(), terms.zone());
            Report report = reports.computeIfAbsent(budget.per(), none -> byTeam(router, history, period.since()));
            notes.addAll(report.partial() ? report.notes() : List.of());
            if (terms.prices() == null && budget.limits().containsKey(Budget.Measure.COST)) {
                notes.add("a budget of cost needs prices: see --prices");
            }
            items.add(standing(team, budget, period, report));
        });
        items.sort(Comparator.comparingDouble(Standing::share).reversed().thenComparing(Standing::team));
        return new Budgets(
                items,
                terms.prices() == null ? null : terms.prices().currency(),
                terms.zone().getId(),
                List.copyOf(notes));
    }

    /** Up to what is known. */
    public static Report byTeam(QueryRouter router, History history, Instant since) {
        try (var past = new Past(router, history)) {
            return ReportQueries.report(
                    past,
                    new Report.Request(
                            null,
                            null,
                            since,
                            null,
                            null,
                            router.terms().zone(),
                            Report.GroupBy.TEAM,
                            Basis.PLACED,
                            List.of(),
                            null,
                            false,
                            null,
                            null,
                            false,
                            List.of(),
                            Map.of(),
                            null));
        }
    }

    private static Standing standing(String team, Budget budget, TimeRange period, Report report) {
        Consumption used = report.items().stream()
                .filter(row -> team.equals(row.owner().team()))
                .map(Report.Item::consumption)
                .findFirst()
                .orElseGet(() -> report.currency() == null
                        ? Consumption.of(Amount.NONE)
                        : Consumption.of(Amount.NONE).costing("0", Map.of(), Map.of()));
        TimeRange known = report.coverage().stream()
                .map(Report.Coverage::range)
                .reduce(TimeRange::hull)
                .orElseThrow();
        BigDecimal toCome = BigDecimal.valueOf(new TimeRange(known.until(), period.until()).millis())
                .divide(BigDecimal.valueOf(known.millis()), MathContext.DECIMAL64);
        List<Limit> limits = budget.limits().entrySet().stream()
                .map(one -> {
                    BigDecimal spent = one.getKey().in(used);
                    return spent == null
                            ? new Limit(one.getKey(), one.getValue(), null, null, null)
                            : new Limit(
                                    one.getKey(),
                                    one.getValue(),
                                    spent,
                                    one.getValue().subtract(spent).max(BigDecimal.ZERO),
                                    spent.add(spent.multiply(toCome)).setScale(2, RoundingMode.HALF_EVEN));
                })
                .toList();
        boolean exhausted = limits.stream().anyMatch(Limit::isReached);
        double millisLeft = limits.stream()
                .filter(one -> one.spent != null && one.spent.signum() > 0)
                .mapToDouble(one -> (double) known.millis()
                        * requireNonNull(one.left).doubleValue()
                        / requireNonNull(one.spent).doubleValue())
                .min()
                .orElse(Double.MAX_VALUE);
        boolean runsOut = !exhausted && millisLeft < (double) new TimeRange(known.until(), period.until()).millis();
        return new Standing(
                team,
                budget.per(),
                period.since(),
                period.until(),
                known.until(),
                budget.enforce(),
                exhausted,
                runsOut ? known.until().plusMillis((long) millisLeft).truncatedTo(ChronoUnit.SECONDS) : null,
                limits,
                report.partial() || limits.stream().anyMatch(one -> one.spent == null));
    }
}
