package io.podledger.aggregate.query.usage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.SyncStatus;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.kueue.LocalQueueFacts;
import io.podledger.kinds.kueue.QueuedFacts;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.output.NamespaceRecord;
import io.podledger.model.output.QuotaRecord;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures of one partition that are worth a time series. Each instance gives those of its own partitions. */
public final class Gauges {
    /** The labels are names and values in turn. */
    public record Point(String metric, List<String> labels, double value) {}

    private final Replica replica;
    private final Viewer viewer;
    private final BillingTerms terms;
    private final List<Point> points = new ArrayList<>();

    private Gauges(Replica replica, Viewer viewer, BillingTerms terms) {
        this.terms = terms;
        this.replica = replica;
        this.viewer = viewer;
    }

    public static List<Point> of(Replica replica, Viewer viewer) {
        return of(replica, viewer, BillingTerms.NONE);
    }

    public static List<Point> of(Replica replica, Viewer viewer, BillingTerms terms) {
        var gauges = new Gauges(replica, viewer, terms);
        replica.rows(StoreKeys.clusters()).stream()
                .filter(row -> viewer.grant().sees(row.name()) && !row.value().isRetired())
                .map(Row::name)
                .forEach(gauges::addCluster);
        return gauges.points;
    }

    private void addCluster(String cluster) {
        SyncStatus sync = requireNonNull(SyncStatus.find(replica, cluster));
        Freshness freshness = sync.freshness(viewer, null);
        List<String> labels = List.of("cluster", cluster, "partition", String.valueOf(replica.partition()));
        points.add(new Point("books_synced", labels, sync.isSynced() ? 1 : 0));
        points.add(new Point("books_stale", labels, freshness.stale() ? 1 : 0));
        points.add(new Point("books_age_seconds", labels, (double) freshness.ageSeconds()));
        if (viewer.grant().onlyNamespaces(cluster).isEmpty()) {
            points.add(new Point(
                    "unreadable_objects", labels, (double) sync.progress().unreadable()));
        }
        freshness
                .staleKinds()
                .forEach((kind, status) -> points.add(new Point(
                        "kind_stale",
                        with(
                                labels,
                                "kind",
                                kind.toString(),
                                "reason",
                                String.valueOf(status.reason()).toLowerCase(Locale.ROOT)),
                        1)));
        if (sync.isSynced()) {
            new UsageQueries.Namespaces(cluster, Listing.byName(Paging.ALL))
                    .run(replica, viewer)
                    .rows()
                    .forEach(row -> addNamespace(row.value().shown(cluster, viewer.now())));
            addTeams(cluster);
            addQueues(cluster);
            addNodes(cluster, labels);
        }
    }

    private void addTeams(String cluster) {
        new TeamQueries.Held(cluster, null)
                .run(replica, viewer).parts().stream()
                        .collect(Collectors.toMap(
                                part -> List.of(
                                        "cluster",
                                        cluster,
                                        "namespace",
                                        part.namespace(),
                                        "team",
                                        requireNonNullElse(
                                                terms.teams().of(part.namespace(), part.team(), viewer.now()),
                                                "unattributed")),
                                TeamQueries.Part::figures,
                                Figures::plus))
                        .forEach((labels, figures) -> {
                            add("team_held", labels, requestsOf(figures.held()));
                            add("team_committed", labels, requestsOf(figures.committed()));
                        });
    }

    /** By LocalQueue, each of which has a point. */
    private void addQueues(String cluster) {
        var waiting = new HashMap<List<String>, List<Amount>>();
        for (GroupKind kind : List.of(KueueFamily.LOCAL_QUEUE, KueueFamily.WORKLOAD)) {
            for (var row : replica.rows(StoreKeys.objects(cluster, kind))) {
                KubeObject one = row.value().object();
                if (one.facts() instanceof LocalQueueFacts
                        && viewer.grant().sees(cluster, one.meta().namespace())) {
                    waiting.put(List.of(one.meta().namespace(), one.meta().name()), new ArrayList<>());
                } else if (one.facts() instanceof QueuedFacts workload
                        && workload.stage() == QueuedFacts.Stage.PENDING
                        && workload.clusterQueue() == null) {
                    Optional.ofNullable(waiting.get(List.of(one.meta().namespace(), workload.localQueue())))
                            .ifPresent(all -> all.add(workload.requests()));
                }
            }
        }
        waiting.forEach((queue, requests) -> {
            List<String> labels = List.of("cluster", cluster, "namespace", queue.get(0), "queue", queue.get(1));
            points.add(new Point("queue_waiting_workloads", labels, requests.size()));
            add("queue_waiting", labels, requestsOf(requests.stream().reduce(Amount.NONE, Amount::plus)));
        });
    }

    private void addNodes(String cluster, List<String> labels) {
        if (viewer.grant().onlyNamespaces(cluster).isEmpty()
                && CapacityQueries.whyUnknown(replica, cluster).isEmpty()) {
            CapacityQueries.Part part = new CapacityQueries.Placed(cluster).run(replica, viewer);
            Map.of("nodes_allocatable", part.offered(), "nodes_placed", part.placed())
                    .forEach((metric, classes) -> classes.forEach((nodeClass, amount) -> {
                        if (!nodeClass.isEmpty()) {
                            add(metric, with(labels, "node_class", nodeClass), requestsOf(Billable.onNodes(amount)));
                        }
                    }));
        }
    }

    private static Map<String, BigInteger> requestsOf(Amount amount) {
        return amount.only(key -> !key.startsWith("limits.")).asMap();
    }

    private void addNamespace(Measured<NamespaceRecord> measured) {
        NamespaceRecord namespace = measured.value();
        List<String> labels = List.of("cluster", namespace.cluster(), "namespace", namespace.namespace());
        // A zero that is known is a point, or a namespace that empties would look like one that is not heard from.
        Map<String, BigInteger> zeros =
                Map.of(Amount.PODS, BigInteger.ZERO, Amount.CPU, BigInteger.ZERO, Amount.MEMORY, BigInteger.ZERO);
        Map.of(
                        "namespace_held",
                        namespace.figures().held(),
                        "namespace_committed",
                        namespace.figures().committed())
                .forEach((metric, amount) -> {
                    var values = new TreeMap<>(zeros);
                    values.putAll(requestsOf(amount));
                    add(metric, labels, values);
                });
        Optional.ofNullable(measured.use()).ifPresent(use -> add("namespace_measured", labels, use.measured()));
        if (!namespace.quotas().isEmpty()) {
            points.add(new Point(
                    "namespace_refused_applications",
                    labels,
                    namespace.refused() == null
                            ? 0
                            : (double) namespace.refused().applications()));
        }
        for (QuotaRecord quota : namespace.quotas()) {
            add("quota_hard", with(labels, "quota", quota.name()), quota.hard());
            add("quota_free", with(labels, "quota", quota.name()), quota.free());
        }
    }

    private void add(String metric, List<String> labels, Map<String, ? extends Number> values) {
        values.forEach((key, value) -> points.add(new Point(
                metric,
                with(labels, "resource", Units.name(key)),
                value.doubleValue() / (key.endsWith(".millicpu") ? 1000 : 1))));
    }

    private static List<String> with(List<String> labels, String... more) {
        return Stream.concat(labels.stream(), Stream.of(more)).toList();
    }
}
