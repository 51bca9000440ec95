package io.podledger.history.report;

import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Shares;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a report, before it is rounded. The step is by its number. */
record ReportRow(
        int step,
        Report.Owner owner,
        ReportSum sum,
        @Nullable PodEvidence evidence) {

    /** Each is rounded along the running total, so the rows must come in the order in which they are shown. */
    Report.Item shown(TimeRange range, @Nullable RunningTotal bill, @Nullable Amount peak, boolean sampled) {
        Consumption consumed = Consumption.of(owner.idle() ? Amount.NONE : sum.resources());
        List<String> teams = sum.teams().stream()
                .map(team -> team.isEmpty() ? Teams.UNATTRIBUTED : team)
                .sorted()
                .toList();
        return new Report.Item(
                range,
                teams.size() == 1 && !sum.teams().contains("") ? owner.withTeam(teams.get(0)) : owner,
                bill == null ? consumed : bill.add(consumed, sum.cost()),
                // Any but a pod may have had pods that came and went unseen, also while it seemed to hold nothing.
                evidence == null ? sum.blindShare() : Shares.of(sum.blind(), sum.milliseconds()),
                teams.size() > 1 ? teams : List.of(),
                owner.idle() ? Consumption.of(sum.milliseconds()) : null,
                evidence,
                peak,
                sampled && !owner.idle() ? Report.Sampled.of(sum) : null);
    }

    BigInteger size(Report.Order order) {
        return order == Report.Order.COST
                ? sum.cost().total()
                : owner.idle()
                        ? BigInteger.ZERO
                        : sizeOf(sum.placed().isEmpty() ? sum.milliseconds() : sum.placed(), order);
    }

    static BigInteger sizeOf(Amount amount, Report.Order order) {
        return switch (order) {
            case CPU -> amount.get(Amount.CPU);
            case MEMORY -> amount.get(Amount.MEMORY);
            case GPU -> Gpus.partsIn(amount);
            case NAME, COST -> BigInteger.ZERO;
        };
    }
}
