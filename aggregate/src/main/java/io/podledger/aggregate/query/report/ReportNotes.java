package io.podledger.aggregate.query.report;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.kinds.claim.ClaimFamily;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.model.facts.NodeClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What one partition knows to be missing from a report, or to need a word. */
record ReportNotes(ClusterHistory past, Report.Request request, BillingTerms terms, TimeRange covered) {
    /** Idle is the whole cluster's, so a report on a part has it only to share it. */
    boolean hasIdle() {
        return wantsIdle()
                && past.watchedAll(covered)
                && past.store().get(StoreKeys.followedSince(past.cluster(), ClusterFamily.NODE)) != null;
    }

    List<String> whyPartial() {
        var notes = new ArrayList<String>();
        past.whyUnwatched(request.namespace(), covered).ifPresent(notes::add);
        if (past.store().standbyLag() != null) {
            notes.add("a standby answered, so the latest changes may be missing");
        }
        if (request.has(Report.GroupBy.NODE)
                || (wantsIdle() && past.watchedAll(covered))
                || anyRate(rate -> !rate.node().isEmpty())) {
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
                && !past.isItemizedFrom(covered.since())) {
            notes.add("for the time that 0.1.0 recorded of cluster " + past.cluster()
                    + ", teams are known for namespaces and not for applications");
        }
        return notes;
    }

    List<String> remarks() {
        var remarks = new ArrayList<String>();
        if (request.isByTeam()) {
            past.store().rows(StoreKeys.labelChanges(past.cluster())).stream()
                    .map(Row::value)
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
            List<String> kept = requireNonNullElse(past.sync().entry().source().nodeLabels(), NodeClasses.USUAL_LABELS);
            prices.rates().stream()
                    .flatMap(rate -> rate.node().keySet().stream())
                    .distinct()
                    .filter(label -> !kept.contains(label))
                    .forEach(label -> remarks.add("the prices name the node label " + label + ", which cluster "
                            + past.cluster() + " does not class nodes by: add it to ingest's --node-labels"));
        }
        return remarks;
    }

    private boolean wantsIdle() {
        return terms.prices() != null
                && past.grant().onlyNamespaces(past.cluster()).isEmpty()
                && (request.shareIdle() || request.isOfAll());
    }

    private boolean anyRate(Predicate<Prices.Rate> wanted) {
        return terms.prices() != null && terms.prices().rates().stream().anyMatch(wanted);
    }
}
