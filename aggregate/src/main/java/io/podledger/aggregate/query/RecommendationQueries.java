package io.podledger.aggregate.query;

import io.podledger.aggregate.measure.SampleKeys;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Amount;
import io.podledger.model.NamespaceKey;
import io.podledger.model.autoscale.ScaledResource;
import io.podledger.model.output.Recommendation;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Recommendations, the largest saving first. */
public final class RecommendationQueries {
    private final Books books;

    public RecommendationQueries(Books books) {
        this.books = books;
    }

    /** Of one namespace, or of all. */
    public Page<Recommendation> ranked(String cluster, @Nullable String namespace, ScaledResource by, Paging paging) {
        Range<Recommendation> all = SampleKeys.recommendations(cluster);
        return Page.merge(
                namespace == null
                        ? books.inCluster(cluster, replica -> best(replica, all, by, paging))
                        : List.of(books.inNamespace(
                                new NamespaceKey(cluster, namespace),
                                scope -> best(scope.store(), all.under(namespace), by, paging))),
                paging);
    }

    private static List<Row<Recommendation>> best(
            Replica replica, Range<Recommendation> range, ScaledResource by, Paging paging) {
        return replica.samples().rows(range).stream()
                .filter(row -> !row.value().containers().isEmpty())
                .map(row -> new Row<>(
                        String.format(
                                Locale.ROOT,
                                "%017d/%s",
                                Amount.CAP.subtract(row.value().saving().get(by.key())),
                                row.name()),
                        row.value().withoutWriteback()))
                .filter(row -> paging.isAhead(row.name()))
                .sorted(Comparator.comparing(Row::name))
                .limit(paging.probe())
                .toList();
    }
}
