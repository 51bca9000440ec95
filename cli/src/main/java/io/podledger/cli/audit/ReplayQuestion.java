package io.podledger.cli.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.past.PastQueries;
import io.podledger.aggregate.query.report.PodEvidence;
import io.podledger.aggregate.query.report.Report;
import io.podledger.aggregate.query.report.ReportQueries;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Question;
import io.podledger.audit.replay.Replay;
import io.podledger.audit.replay.WindowedReplay;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A question for a replay: what the fold must keep for it, and its answer in the API's own form. */
public final class ReplayQuestion {
    private final Question question;
    private final @Nullable String label;
    private final boolean pods;
    private final @Nullable Instant at;
    private final Report.@Nullable Request report;

    /** The clock serves only to read times such as {@code 7d}. Throws a Failure before any event has been read. */
    public ReplayQuestion(Question question, @Nullable String label, boolean pods, Instant now) {
        this.question = question;
        this.label = label;
        this.pods = pods;
        this.at = question.time("at", now);
        this.report = at == null ? question.report(now, pods) : null;
    }

    public LedgerConfig config() {
        if (report != null) {
            // Blind intervals can begin anywhere in the window, so all of it is kept.
            return LedgerConfig.only(report.since(), requireNonNullElse(report.until(), Instant.MAX), label, pods);
        }
        return LedgerConfig.only(requireNonNull(at), at, label, pods);
    }

    /** Idle is shared among all namespaces, so that takes them all. */
    public WindowedReplay.Window window() {
        String namespace = report != null && report.shareIdle() ? null : question.optionalName("namespace");
        return new WindowedReplay.Window(
                question.optionalName("cluster"),
                namespace == null ? null : List.of(namespace),
                report == null ? requireNonNull(at) : report.since(),
                until());
    }

    public @Nullable Instant until() {
        return report == null ? at : report.until();
    }

    public JsonNode answer(Replay.Result replayed, BillingTerms terms) {
        QueryRouter router = replayed.router().under(terms);
        Object answer;
        if (report != null) {
            Report rows = ReportQueries.report(router, report);
            JsonNode tree = Json.tree(rows);
            for (int i = 0; i < rows.items().size(); i++) {
                if (rows.items().get(i).owner().uid() != null) {
                    ((ObjectNode) tree.at("/items/" + i)).setAll((ObjectNode)
                            Json.tree(PodEvidence.of(router, rows.items().get(i))));
                }
            }
            answer = tree;
        } else {
            var past = new PastQueries(router, requireNonNull(at));
            String cluster = router.cluster(question.optionalName("cluster"));
            String namespace = question.optionalName("namespace");
            answer = namespace == null
                    ? past.namespaces(cluster, Listing.byName(Paging.ALL))
                    : past.breakdown(new NamespaceKey(cluster, namespace));
        }
        var json = (ObjectNode) Json.tree(answer);
        json.remove("freshness");
        if (label != null) {
            json.put("teamLabel", label);
        }
        return json.set("input", Json.tree(replayed.provenance()));
    }
}
