package io.podledger.aggregate.query;

/**
 * One partition's share of a question that spans partitions. It and its answer are plain data, so it can be sent to
 * the instance that has the partition.
 */
public sealed interface Ask<T>
        permits Clusters.All,
                Books.FreshnessOf,
                Books.SourceOf,
                ReservationQueries.Decided,
                ReservationQueries.Tried,
                UsageQueries.Namespaces,
                SelectedApplications,
                PastQueries.NamespacesAt,
                CompletionQueries.Latest,
                RecommendationQueries.Best,
                StatusQueries.Standings,
                CompletionQueries.One,
                AdviceQueries.Worthwhile,
                TeamQueries.Held,
                CapacityQueries.Placed,
                RunCosts.OfRuns,
                ReportPart.Extent,
                ReportPart.Consumed {
    T run(Replica replica, Viewer viewer);

    /** Whether it may take many seconds on a healthy instance. */
    default boolean isSlow() {
        return this instanceof ReportPart.Consumed
                || this instanceof PastQueries.NamespacesAt
                || this instanceof SelectedApplications
                || this instanceof RunCosts.OfRuns;
    }
}
