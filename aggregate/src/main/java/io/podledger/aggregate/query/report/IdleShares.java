package io.podledger.aggregate.query.report;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.Cost;
import io.podledger.model.amount.Amount;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spreads one cluster's idle over its rows: in each step, in proportion to what they cost on nodes. */
final class IdleShares {
    private IdleShares() {}

    /**
     * A step in which nothing cost anything keeps its idle rows, if the report is of the whole cluster.
     *
     * @param onNodes for each step, of all rows, also those that the report leaves out
     */
    static Map<ReportPart.Cell, ReportSum> spread(
            Map<ReportPart.Cell, ReportSum> cells, List<BigInteger> onNodes, Report.Request request) {
        var idle = new ArrayList<>(Collections.nCopies(onNodes.size(), Cost.NONE));
        cells.forEach((cell, sum) -> {
            if (cell.owner().idle()) {
                idle.set(cell.step(), idle.get(cell.step()).plus(sum.cost()));
            }
        });
        var before = new ArrayList<>(Collections.nCopies(onNodes.size(), BigInteger.ZERO));
        var shared = new HashMap<ReportPart.Cell, ReportSum>();
        for (ReportPart.Cell cell :
                cells.keySet().stream().sorted(Grouping.order(request)).toList()) {
            ReportSum sum = requireNonNull(cells.get(cell));
            BigInteger all = onNodes.get(cell.step());

            if (cell.owner().idle()) {
                // What has no rate cannot be shared, and must still be listed.
                ReportSum left = all.signum() == 0
                        ? sum
                        : ReportSum.NONE.costing(
                                new Cost(Amount.NONE, sum.cost().unpriced()));
                if (request.isOfAll()) {
                    shared.put(cell, left);
                }
            } else if (all.signum() == 0) {
                shared.put(cell, sum);
            } else {
                // As differences of running sums, the shares leave no remainder.
                BigInteger spare = idle.get(cell.step()).total();
                BigInteger from = before.get(cell.step());
                BigInteger to = from.add(sum.cost().onNodes());
                before.set(cell.step(), to);
                BigInteger share = spare.multiply(to)
                        .divide(all)
                        .subtract(spare.multiply(from).divide(all));
                shared.put(
                        cell, sum.costing(sum.cost().plus(new Cost(Amount.of(Map.of(Cost.IDLE, share)), Amount.NONE))));
            }
        }
        return shared;
    }
}
