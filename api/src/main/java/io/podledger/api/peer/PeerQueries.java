package io.podledger.api.peer;

import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.QueueQueries;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.aggregate.query.advice.AdviceQueries;
import io.podledger.aggregate.query.advice.RecommendationQueries;
import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.aggregate.query.usage.CapacityQueries;
import io.podledger.aggregate.query.usage.CurrentRun;
import io.podledger.aggregate.query.usage.SelectedApplications;
import io.podledger.aggregate.query.usage.TeamQueries;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.model.Failure;
import java.util.Map;
import java.util.Optional;

/** What each query that goes between instances is called on the wire. */
public final class PeerQueries {
    private static final Map<String, Class<? extends PartitionQuery<?>>> BY_NAME = Map.ofEntries(
            Map.entry("clusters", Clusters.All.class),
            Map.entry("freshness", QueryRouter.FreshnessOf.class),
            Map.entry("source", QueryRouter.SourceOf.class),
            Map.entry("decision", ReservationQueries.Decided.class),
            Map.entry("dry-run", ReservationQueries.Tried.class),
            Map.entry("namespaces", UsageQueries.Namespaces.class),
            Map.entry("applications", SelectedApplications.class),
            Map.entry("recommendations", RecommendationQueries.Best.class),
            Map.entry("status", StatusQueries.OfPartition.class),
            Map.entry("advice", AdviceQueries.Worthwhile.class),
            Map.entry("teams", TeamQueries.Held.class),
            Map.entry("queues", QueueQueries.Queued.class),
            Map.entry("run", CurrentRun.class),
            Map.entry("capacity", CapacityQueries.Placed.class),
            Map.entry("has-namespace", QueryRouter.HasNamespace.class));

    private PeerQueries() {}

    public static String nameOf(Class<?> type) {
        return BY_NAME.entrySet().stream()
                .filter(query -> query.getValue().equals(type))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(type + " has no name in PeerQueries"));
    }

    static Class<? extends PartitionQuery<?>> typeOf(String name) {
        return Optional.ofNullable(BY_NAME.get(name))
                .orElseThrow(() -> Failure.unavailable("this instance is of another release, and cannot answer that"));
    }
}
