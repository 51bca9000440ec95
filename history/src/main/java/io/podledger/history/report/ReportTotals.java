package io.podledger.history.report;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Tariff;
import io.podledger.history.table.Columns;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Shares;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a report says of all its rows together. It is read before them, so that they can stream. */
final class ReportTotals {

    private static final int MOST_UNATTRIBUTED = 10;

    final Idle idle;
    final CostShares shares;

    /** The classes on which a part of a card was held whose size is not known. */
    final Set<String> untold = new TreeSet<>();

    /** By cluster, the milliseconds of millicores that were on nodes of no known class. */
    final Map<String, BigInteger> unclassed = new TreeMap<>();

    private final Cells cells;
    private final Map<NamespaceKey, ReportSum> unattributed = new HashMap<>();
    private ReportSum sum = ReportSum.NONE;

    ReportTotals(Session session, Cells cells, Slots slots, Set<String> withIdle) {
        this.cells = cells;
        this.idle = new Idle(cells);
        this.shares = new CostShares(cells.request());
        boolean byTeam = cells.request().name() == null && cells.request().has(Report.GroupBy.TEAM);
        session.forEach(Sql.of("""
            SELECT slot, node, wanted, CASE WHEN ? AND team IS NULL THEN namespace END, node_class, amount,
                    sum(millis)::BIGINT AS millis, sum(placed_millis)::BIGINT AS placed_millis, used, shared FROM cells GROUP BY ALL""", byTeam), row -> {
            Slots.Slot slot = slots.all().get(row.getInt(1));
            String nodeClass = row.getString(5);
            Amount amount = Columns.amountOf(row.getString(6));
            long placed = row.getLong(8);
            boolean node = row.getBoolean(2);
            Tariff tariff = slots.period(slot.period()).tariff();
            if (nodeClass != null && !row.getBoolean("used") && withIdle.contains(slot.cluster())) {
                ReportSum onNodes = slots.sumOf(
                                slot, node ? amount : tariff.supplied(amount, nodeClass), placed, placed, nodeClass)
                        .onNodes();
                idle.add(slot, nodeClass, node ? onNodes : onNodes.negated());
            }
            if (!node) {
                ReportSum part = cells.sumOf(slots, row);
                shares.addUse(
                        slot.cluster(),
                        nodeClass,
                        part.cost(),
                        row.getBoolean(3)
                                ? CostShares.Payer.IN_THE_REPORT
                                : row.getBoolean("shared") ? CostShares.Payer.SHARED : CostShares.Payer.LEFT_OUT);
                if (row.getBoolean(3) && placed > 0 && tariff.hasUntoldGpus(amount, nodeClass)) {
                    untold.add(requireNonNullElse(nodeClass, "unknown"));
                }
                // What has no rate is missing from the shares too.
                sum = row.getBoolean("shared")
                        ? sum.plus(ReportSum.NONE.costing(
                                new Cost(Amount.NONE, part.cost().unpriced())))
                        : sum;
                if (row.getBoolean(3)) {
                    add(
                            slot.cluster(),
                            row.getString(4),
                            part,
                            nodeClass == null && !row.getBoolean("used") ? amount.times(placed) : Amount.NONE);
                }
            }
        });
        if (cells.request().shareIdle()) {
            idle.handTo(shares);
        }
        shares.close();
    }

    private void add(String cluster, @Nullable String withNoTeam, ReportSum part, Amount onUnknownNodes) {
        sum = sum.plus(part);
        unclassed.merge(cluster, onUnknownNodes.get(Amount.CPU), BigInteger::add);
        if (withNoTeam != null) {
            unattributed.merge(new NamespaceKey(cluster, withNoTeam), part, ReportSum::plus);
        }
    }

    /** Without the idle. */
    ReportSum consumed() {
        return sum;
    }

    /** With the cost of the idle. */
    Consumption total() {
        return shown(sum.costing(idle.rows().stream()
                .map(row -> row.sum().cost())
                .reduce(sum.cost().plus(shares.total()), Cost::plus)));
    }

    Report.@Nullable Unattributed unattributed() {
        ReportSum all = unattributed.values().stream().reduce(ReportSum.NONE, ReportSum::plus);
        Comparator<ReportSum> size = Comparator.comparing(
                        (ReportSum one) -> one.cost().total())
                .thenComparing(one -> one.milliseconds().get(Amount.CPU));
        return all.isEmpty()
                ? null
                : new Report.Unattributed(
                        shown(all),
                        Shares.of(
                                all.milliseconds().get(Amount.CPU),
                                sum.milliseconds().get(Amount.CPU)),
                        unattributed.entrySet().stream()
                                .filter(place -> !place.getValue().isEmpty())
                                .sorted(Map.Entry.<NamespaceKey, ReportSum>comparingByValue(size.reversed())
                                        .thenComparing(place -> place.getKey().toString()))
                                .limit(MOST_UNATTRIBUTED)
                                .map(place -> new Report.Unattributed.Place(
                                        place.getKey().cluster(), place.getKey().namespace(), shown(place.getValue())))
                                .toList());
    }

    private Consumption shown(ReportSum some) {
        return cells.priced() ? RunningTotal.alone(some) : Consumption.of(some.resources());
    }
}
