package io.podledger.aggregate.query.advice;

import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Row;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Recommendation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recommendations, the largest saving first. */
public final class RecommendationQueries {
    public record Best(String cluster, ScaledResource by, Paging paging)
            implements PartitionQuery<Rows<Recommendation>> {
        @Override
        public Rows<Recommendation> run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, null).run(replica, viewer);
            return new Rows<>(
                    among(replica.samples().rows(SampleKeys.recommendations(cluster)).stream()
                            .filter(row -> viewer.grant().sees(row.value()))),
                    freshness);
        }

        List<Row<Recommendation>> among(Stream<Row<Recommendation>> rows) {
            return paging.pick(rows.filter(row -> !row.value().containers().isEmpty())
                    .map(row -> new Row<>(
                            Paging.largestFirst(row.value().saving().get(by.key()), row.name()),
                            row.value().withoutWriteback())));
        }
    }

    private final QueryRouter router;

    public RecommendationQueries(QueryRouter router) {
        this.router = router;
    }

    /** Of one namespace, or of all. */
    public Page<Recommendation> ranked(String cluster, @Nullable String namespace, ScaledResource by, Paging paging) {
        var best = new Best(cluster, by, paging);
        if (namespace == null) {
            return Page.merge(router.ask(cluster, null, best), paging);
        }
        Found<List<Row<Recommendation>>> found = router.inNamespace(
                new NamespaceKey(cluster, namespace),
                scope -> best.among(
                        scope
                                .store()
                                .samples()
                                .rows(SampleKeys.recommendations(cluster).under(namespace))
                                .stream()
                                .filter(row -> router.grant().sees(row.value()))));
        return Page.merge(List.of(new Rows<>(found.value(), found.freshness())), paging);
    }
}
