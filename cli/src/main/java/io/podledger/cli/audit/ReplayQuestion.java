package io.podledger.cli.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.PastAnswers;
import io.podledger.api.route.Question;
import io.podledger.audit.replay.Replay;
import io.podledger.audit.replay.WindowedReplay;
import io.podledger.history.past.Past;
import io.podledger.history.past.PastQueries;
import io.podledger.history.report.Report;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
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
        return LedgerConfig.forReplay(label);
    }

    /** A cost is shared among all namespaces, so that takes them all. */
    public WindowedReplay.Window window() {
        String namespace = report != null && report.shares() ? null : question.optionalName("namespace");
        return new WindowedReplay.Window(
                question.optionalName("cluster"),
                namespace == null ? null : List.of(namespace),
                report == null ? requireNonNull(at) : report.since(),
                until());
    }

    public @Nullable Instant until() {
        return report == null ? at : report.until();
    }

    /** A report's rows can be read only until the reader returns. */
    public <T> T answer(Replay.Result replayed, BillingTerms terms, Function<ObjectNode, T> reader) {
        QueryRouter router = replayed.router().under(terms);
        Function<ObjectNode, T> labelled = json -> {
            json.remove("freshness");
            if (label != null) {
                json.put("teamLabel", label);
            }
            return reader.apply(json.set("input", Json.tree(replayed.provenance())));
        };
        if (report != null) {
            return new PastAnswers(router, replayed).report(report, question.top(), labelled);
        }
        try (var past = new Past(router, replayed)) {
            var then = new PastQueries(past, requireNonNull(at));
            String cluster = past.cluster(question.optionalName("cluster"));
            String namespace = question.optionalName("namespace");
            return labelled.apply((ObjectNode) Json.tree(
                    namespace == null
                            ? then.namespaces(cluster, Listing.byName(Paging.ALL))
                            : then.breakdown(new NamespaceKey(cluster, namespace), pods)));
        }
    }
}
