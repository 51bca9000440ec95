package io.podledger.history.report;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.ClusterPast;
import io.podledger.kinds.claim.ClaimFamily;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.cluster.NodeSharing;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.facts.NodeClasses;
import io.podledger.model.output.Correction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What is known to be missing from one cluster's part of a report, or to need a word. */
record ReportNotes(ClusterPast past, Report.Request request, BillingTerms terms, TimeRange covered) {
    private static final int MOST_NOTED_REPAIRS = 5;

    /** The time in which a kind that the report rests on was not followed. */
    BlindTime blind() {
        return past.blind(
                covered,
                kind -> request.basis().restsOn(kind)
                        || ((request.isByTeam()
                                        || request.restsOn(Report.GroupBy.QUEUE)
                                        || request.has(Report.GroupBy.LABEL))
                                && (Kinds.has(kind, Trait.NAMESPACE) || Kinds.mayHave(kind, Trait.APPLICATION)))
                        || (Kinds.has(kind, Trait.SUPPLIES)
                                && (terms.prices() != null || request.has(Report.GroupBy.NODE))));
    }

    /** Idle is the whole cluster's, so a report on a part has it only to share it. */
    boolean hasIdle() {
        return wantsIdle()
                && past.watchedAll(covered)
                && past.whyUnfollowed(ClusterFamily.NODE, past.known().until()).isEmpty();
    }

    List<String> whyPartial() {
        var notes = new ArrayList<String>();
        past.whyUnwatched(request.namespace(), covered).ifPresent(notes::add);

        if (request.has(Report.GroupBy.NODE)
                || (wantsIdle() && past.watchedAll(covered))
                || (terms.prices() != null && terms.prices().namesNodes())) {
            past.whyUnfollowed(ClusterFamily.NODE, covered.since())
                    .ifPresent(why ->
                            notes.add(why + ", so for that time neither idle nor the class of a pod's node is known"));
        }
        if (anyRate(rate -> rate.hourly().containsKey(Billable.STORAGE))) {
            past.whyUnfollowed(ClaimFamily.VOLUME_CLAIM, covered.since())
                    .ifPresent(why -> notes.add(why + ", so that time's storage is not billed"));
        }
        if (request.unit() != null
                && (request.isByTeam() || request.has(Report.GroupBy.NODE))
                && covered.since().isBefore(past.upgraded().teamsSince())) {
            notes.add("for the time that 0.1.0 recorded of cluster " + past.cluster()
                    + ", teams are known for namespaces and not for applications");
        }
        if (Stream.of(Report.GroupBy.POD, Report.GroupBy.QUEUE, Report.GroupBy.OUTCOME, Report.GroupBy.LABEL)
                        .anyMatch(request::restsOn)
                && covered.since().isBefore(past.upgraded().sumsUntil())) {
            notes.add(
                    "until " + past.upgraded().sumsUntil() + ", cluster " + past.cluster()
                            + " has sums by application, and no pods, queues, runs or labels; `podledger replay` can list them");
        }
        for (Correction repair : past.corrections(request.namespace(), covered).stream()
                .filter(one -> one.cause() == Correction.Cause.RECOUNT)
                .limit(MOST_NOTED_REPAIRS)
                .toList()) {
            notes.add("the sums of " + past.cluster() + "/" + repair.namespace() + " were repaired at " + repair.at()
                    + ", and may be wrong from " + repair.since() + " until then; `podledger replay` recomputes them");
        }
        return notes;
    }

    List<String> remarks() {
        var remarks = new ArrayList<String>();
        if (request.isByTeam()) {
            past.labelChanges().stream()
                    .filter(change ->
                            change.at().isAfter(covered.since()) && change.at().isBefore(covered.until()))
                    .forEach(change -> remarks.add("the team label of cluster " + past.cluster() + " changed from "
                            + change.from() + " to " + change.to() + " at " + change.at()));
        }
        if (wantsIdle() && !past.watchedAll(covered)) {
            remarks.add(
                    "cluster " + past.cluster() + " has no idle row, since ingest did not watch all its namespaces");
        }
        Prices prices = terms.prices();
        if (prices != null) {
            List<String> kept = requireNonNullElse(past.source().nodeLabels(), NodeClasses.USUAL_LABELS);
            prices.rates().stream()
                    .flatMap(rate -> rate.node().keySet().stream())
                    .distinct()
                    .filter(label -> !kept.contains(label) && !NodeSharing.mayClass(label))
                    .forEach(label -> remarks.add("the prices name the node label " + label + ", which cluster "
                            + past.cluster() + " does not class nodes by: add it to ingest's --node-labels"));
        }
        return remarks;
    }

    private boolean wantsIdle() {
        return terms.prices() != null
                && past.viewer().grant().onlyNamespaces(past.cluster()).isEmpty()
                && (request.shareIdle() || request.isOfAll());
    }

    private boolean anyRate(Predicate<Prices.Rate> wanted) {
        return terms.prices() != null && terms.prices().rates().stream().anyMatch(wanted);
    }
}
