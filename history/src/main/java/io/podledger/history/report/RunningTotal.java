package io.podledger.history.report;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Money;
import io.podledger.model.amount.Consumption;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.TreeMap;

/**
 * Rounds the lines of a bill so that they add up: each is the difference between the rounded sums with it and without it. The total is
 * then the exact total, rounded once, however the lines are grouped.
 */
final class RunningTotal {
    private BigInteger exact = BigInteger.ZERO;
    private BigDecimal shown = BigDecimal.ZERO;

    /** A row that stands alone. */
    static Consumption alone(ReportSum sum) {
        return new RunningTotal().add(Consumption.of(sum.resources()), sum.cost());
    }

    Consumption add(Consumption row, Cost cost) {
        BigDecimal before = shown;
        var lines = new TreeMap<String, String>();
        cost.money().asMap().forEach((resource, money) -> {
            exact = exact.add(money);
            BigDecimal line = Money.rounded(exact).subtract(shown);
            shown = shown.add(line);
            lines.put(resource, Money.text(line));
        });

        Consumption priced = row.costing(Money.text(shown.subtract(before)), lines, cost.unpricedHours());
        return lines.containsKey(Cost.CARD) ? priced.withPricedCards(cost.cards()) : priced;
    }
}
