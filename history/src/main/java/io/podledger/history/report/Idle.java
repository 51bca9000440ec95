package io.podledger.history.report;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.model.amount.Amount;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the nodes had to spare, in each cluster and step. Where it is shared, it goes to the rows in proportion to what they cost on nodes. */
final class Idle {

    private record Place(String cluster, int step) {}

    private static final class Pool {
        private final Map<Report.Owner, ReportSum> rows = new HashMap<>();

        /** What was on nodes cost: in all, for the report's rows, and for those that have had their shares. */
        private BigInteger used = BigInteger.ZERO;

        private BigInteger wanted = BigInteger.ZERO;
        private BigInteger served = BigInteger.ZERO;
        private BigInteger spare = BigInteger.ZERO;

        /** As a running sum, so that the shares leave no remainder. */
        BigInteger shareOf(BigInteger cost) {
            return used.signum() == 0 ? BigInteger.ZERO : spare.multiply(cost).divide(used);
        }
    }

    private final Cells cells;
    private final boolean shared;
    private final Map<Place, Pool> pools = new HashMap<>();

    Idle(Cells cells) {
        this.cells = cells;
        this.shared = cells.request().shareIdle();
    }

    /** What nodes offered; or, negated, what was placed on them. */
    void add(Slots.Slot slot, String nodeClass, ReportSum sum) {
        Pool pool = poolOf(slot.cluster(), slot.step());
        pool.rows.merge(cells.idleOf(slot.cluster(), nodeClass), sum, ReportSum::plus);
        pool.spare = pool.spare.add(sum.cost().total());
    }

    /** Also of what the report leaves out. */
    void addUse(Slots.Slot slot, Cost cost, boolean wanted) {
        if (shared) {
            Pool pool = poolOf(slot.cluster(), slot.step());
            pool.used = pool.used.add(cost.onNodes());
            pool.wanted = wanted ? pool.wanted.add(cost.onNodes()) : pool.wanted;
        }
    }

    /** The next row's share, given what it cost on that cluster's nodes. */
    Cost takeShare(String cluster, int step, BigInteger onNodes) {
        Pool pool = poolOf(cluster, step);
        BigInteger before = pool.shareOf(pool.served);
        pool.served = pool.served.add(onNodes);
        return costOf(pool.shareOf(pool.served).subtract(before));
    }

    /** The shares of all the report's rows. */
    Cost shares() {
        return pools.values().stream()
                .map(pool -> costOf(pool.shareOf(pool.wanted)))
                .reduce(Cost.NONE, Cost::plus);
    }

    /** How much a cost on nodes is raised by, for ranking rows. */
    double markUp(Slots.Slot slot) {
        Pool pool = poolOf(slot.cluster(), slot.step());
        return pool.used.signum() == 0 ? 0 : pool.spare.doubleValue() / pool.used.doubleValue();
    }

    /** In the report's order. A step in which nothing cost anything keeps its rows, and what has no rate cannot be shared. */
    List<ReportRow> rows() {
        var rows = new HashMap<Map.Entry<Integer, Report.Owner>, ReportSum>();
        pools.forEach((place, pool) -> pool.rows.forEach((owner, sum) -> rows.merge(
                Map.entry(place.step, owner),
                pool.used.signum() == 0
                        ? sum
                        : ReportSum.NONE.costing(
                                new Cost(Amount.NONE, sum.cost().unpriced())),
                ReportSum::plus)));
        Comparator<String> names = Comparator.nullsLast(Comparator.naturalOrder());
        return rows.entrySet().stream()
                .map(row -> new ReportRow(row.getKey().getKey(), row.getKey().getValue(), row.getValue(), null))
                .filter(row -> cells.request().isOfAll()
                        && !(row.sum().cost().equals(Cost.NONE)
                                && row.sum()
                                        .milliseconds()
                                        .only(Billable::isCompute)
                                        .isEmpty()))
                .sorted(Comparator.comparing(ReportRow::step)
                        .thenComparing(row -> row.owner().cluster(), names)
                        .thenComparing(row -> row.owner().nodeClass(), names))
                .toList();
    }

    private Pool poolOf(String cluster, int step) {
        return pools.computeIfAbsent(new Place(cluster, step), place -> new Pool());
    }

    private static Cost costOf(BigInteger share) {
        return new Cost(Amount.of(Map.of(Cost.IDLE, share)), Amount.NONE);
    }
}
