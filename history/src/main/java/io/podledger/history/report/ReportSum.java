package io.podledger.history.report;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Shares;
import io.podledger.model.span.Span;
import java.math.BigDecimal;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a row of a report consumed in one step.
 *
 * @param blind the part of the milliseconds that was
 * @param blindTime the share of its time that was
 * @param teams those of an application or a pod, with an empty name for none
 * @param placed beside what was used
 */
record ReportSum(Amount milliseconds, Amount blind, BigDecimal blindTime, Cost cost, Set<String> teams, Amount placed) {
    static final ReportSum NONE =
            new ReportSum(Amount.NONE, Amount.NONE, BigDecimal.ZERO, Cost.NONE, Set.of(), Amount.NONE);

    ReportSum plus(ReportSum other) {
        return new ReportSum(
                milliseconds.plus(other.milliseconds),
                blind.plus(other.blind),
                blindTime.max(other.blindTime),
                cost.plus(other.cost),
                teams.containsAll(other.teams)
                        ? teams
                        : Stream.concat(teams.stream(), other.teams.stream()).collect(Collectors.toSet()),
                placed.plus(other.placed));
    }

    ReportSum negated() {
        return new ReportSum(
                Amount.NONE.minus(milliseconds),
                Amount.NONE.minus(blind),
                BigDecimal.ZERO,
                cost.negated(),
                Set.of(),
                Amount.NONE);
    }

    ReportSum costing(Cost other) {
        return new ReportSum(milliseconds, blind, blindTime, other, teams, placed);
    }

    ReportSum asPlaced() {
        return new ReportSum(Amount.NONE, Amount.NONE, blindTime, cost, teams, milliseconds);
    }

    /** Without the mark of how much was sampled. */
    Amount resources() {
        return milliseconds.without(Span.SAMPLED);
    }

    ReportSum of(@Nullable String team) {
        return new ReportSum(milliseconds, blind, blindTime, cost, Set.of(requireNonNullElse(team, "")), placed);
    }

    /** As a part of the nodes' idle. A resource that nodes merely have is not missed among the prices. */
    ReportSum onNodes() {
        return new ReportSum(
                Billable.onNodes(milliseconds).plus(milliseconds.only(Gpus.CORRECTION::equals)),
                Billable.onNodes(blind),
                blindTime,
                new Cost(cost.money(), cost.unpriced().only(Billable::isCompute), cost.cards()),
                Set.of(),
                Amount.NONE);
    }

    boolean isEmpty() {
        return milliseconds.isEmpty() && placed.isEmpty() && cost.equals(Cost.NONE);
    }

    BigDecimal blindShare() {
        return Shares.of(blind.without(Gpus.CORRECTION), milliseconds).max(blindTime);
    }
}
