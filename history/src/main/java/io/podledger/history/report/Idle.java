package io.podledger.history.report;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Units;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the nodes had to spare, in each step and on each class. */
final class Idle {
    private record Place(String cluster, int step, String nodeClass) {}

    private final Cells cells;
    private final Map<Place, ReportSum> spare = new HashMap<>();

    Idle(Cells cells) {
        this.cells = cells;
    }

    /** What nodes offered; or, negated, what was placed on them. */
    void add(Slots.Slot slot, String nodeClass, ReportSum sum) {
        spare.merge(new Place(slot.cluster(), slot.step(), nodeClass), sum, ReportSum::plus);
    }

    /** What nobody used stays, and so does what has no rate. */
    void handTo(CostShares shares) {
        spare.replaceAll((place, sum) -> {
            Amount money = sum.cost().money();
            Set<String> left = money.asMap().keySet().stream()
                    .filter(resource -> !shares.addIdle(place.cluster, place.nodeClass, resource, money.get(resource)))
                    .collect(Collectors.toSet());
            Predicate<String> stays = key -> left.contains(
                    Gpus.isAPartOfNvidias(key) && !left.contains(Units.name(key)) ? Cost.CARD : Units.name(key));
            return new ReportSum(
                    sum.milliseconds().only(stays),
                    sum.blind().only(stays),
                    left.isEmpty() ? BigDecimal.ZERO : sum.blindTime(),
                    sum.cost().only(left::contains),
                    Set.of(),
                    Amount.NONE);
        });
    }

    /** In the report's order. */
    List<ReportRow> rows() {
        var rows = new HashMap<Map.Entry<Integer, Report.Owner>, ReportSum>();
        spare.forEach((place, sum) ->
                rows.merge(Map.entry(place.step, cells.idleOf(place.cluster, place.nodeClass)), sum, ReportSum::plus));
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
}
