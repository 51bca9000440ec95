package io.podledger.history.past;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.SyncStatus;
import io.podledger.aggregate.query.Viewer;
import io.podledger.history.History;
import io.podledger.history.table.HistoryTables;
import io.podledger.history.table.PartitionCoverage;
import io.podledger.history.table.Session;
import io.podledger.history.table.Sql;
import io.podledger.kafka.Partitioner;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.span.Watches;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The history as one question sees it. All its SQL starts from {@link #visible}, so no question can forget the caller's grant. */
public final class Past implements AutoCloseable {

    private final QueryRouter router;
    private final Viewer viewer;
    private final HistoryTables tables;
    private final Map<String, List<PartitionCoverage>> clusters = new TreeMap<>();
    private final Session session;
    private final Sql visible;

    public Past(QueryRouter router, History history) {
        this.router = router;
        this.tables = history.tables();
        this.viewer = router.viewer();
        tables.clusters().forEach((name, parts) -> {
            if (viewer.grant().sees(name)) {
                clusters.put(name, parts);
            }
        });
        this.session = tables.database().session(history.timeLimit());
        this.visible = viewer.grant().isUnconfined() ? Sql.TRUE : granted();
    }

    /** What went by a namespace's name before it was created was another tenant's. */
    private Sql granted() {
        Grant grant = viewer.grant();
        List<NamespaceKey> namespaces = clusters.keySet().stream()
                .flatMap(cluster -> grant.onlyNamespaces(cluster).orElse(List.of()).stream()
                        .map(name -> new NamespaceKey(cluster, name)))
                .toList();

        session.table(
                "granted",
                "its_cluster VARCHAR, its_namespace VARCHAR, created BIGINT",
                namespaces,
                (row, key) -> row.append(key.cluster())
                        .append(key.namespace())
                        .append(grant.createdAt(key.cluster(), key.namespace())
                                .map(Instant::toEpochMilli)
                                .orElse(Long.MIN_VALUE)));
        return Sql.of(
                "cluster IN (?) OR EXISTS (SELECT 1 FROM granted WHERE its_cluster = cluster AND its_namespace = namespace AND created <= created_at)",
                wholeClusters());
    }

    /** Those of which the caller may see all, and so the nodes too. */
    public List<String> wholeClusters() {
        return clusters.keySet().stream()
                .filter(cluster -> viewer.grant().onlyNamespaces(cluster).isEmpty())
                .toList();
    }

    /** For an answer that is to be the same as one that was given earlier. */
    public void knowOnlyUntil(Instant time) {
        clusters.replaceAll((name, parts) ->
                parts.stream().map(part -> part.asOfAtMost(time)).toList());
    }

    public QueryRouter router() {
        return router;
    }

    public Session session() {
        return session;
    }

    public Path scratchFile() {
        return tables.database().scratchFile();
    }

    /** The condition for the spans or the runs that the caller may see: of one namespace, or of all. */
    public Sql visible(Collection<String> ofClusters, @Nullable String namespace) {
        return Sql.of("cluster IN (?)", ofClusters)
                .and(Sql.equalIfGiven("namespace", namespace))
                .and(visible);
    }

    public Sql visible(NamespaceKey key) {
        return visible(List.of(key.cluster()), key.namespace());
    }

    /** The cluster that was asked for, or the only one. */
    public String cluster(@Nullable String asked) {
        return Clusters.among(
                clusters.entrySet().stream()
                        .map(cluster -> {
                            PartitionCoverage any = cluster.getValue().get(0);
                            boolean retired = any.coverage().watches().retired();
                            return new Clusters.Known(
                                    cluster.getKey(),
                                    retired,
                                    !retired
                                            && Freshness.isSilent(
                                                    any.watermark().asOf(), viewer.now()));
                        })
                        .toList(),
                asked,
                viewer);
    }

    /** The cluster that was asked for, or all in which the namespace may be seen. */
    public List<String> clusters(@Nullable String asked, @Nullable String namespace) {
        List<String> seen = (asked != null || clusters.isEmpty()
                        ? List.of(cluster(asked))
                        : List.copyOf(clusters.keySet()))
                .stream()
                        .filter(cluster -> namespace == null || viewer.grant().sees(cluster, namespace))
                        .toList();
        if (seen.isEmpty()) {
            throw Grant.refusal("namespace " + namespace);
        }
        return seen;
    }

    /** The clusters that a question is answered from, and those that it must say it lacks. */
    public record Covered(List<String> clusters, List<String> unsynced) {
        public static String whyLeftOut(String cluster) {
            return "cluster " + cluster + " has not finished its first sync, and has no records yet";
        }

        public List<String> notes() {
            return unsynced.stream().map(Covered::whyLeftOut).toList();
        }
    }

    /** A cluster that has no records yet does not hold up a question about all. One about a namespace may be about just that. */
    public Covered covering(@Nullable String asked, @Nullable String namespace) {
        List<String> all = clusters(asked, namespace);
        List<String> synced = all.stream()
                .filter(cluster -> requireNonNull(clusters.get(cluster)).stream()
                        .allMatch(part -> part.coverage().opened() != null))
                .toList();
        return synced.isEmpty() || namespace != null
                ? new Covered(all, List.of())
                : new Covered(
                        synced,
                        all.stream()
                                .filter(cluster -> !synced.contains(cluster))
                                .toList());
    }

    /** Whether it had been retired by that time. */
    public boolean endsBy(String cluster, Instant time) {
        return requireNonNull(clusters.get(cluster)).stream()
                .allMatch(part -> part.coverage().watches().retired()
                        && !part.watermark().asOf().isAfter(time));
    }

    /** Whether its records began, or can yet begin, only at that time or later. */
    public boolean beginsAfter(String cluster, Instant time) {
        return requireNonNull(clusters.get(cluster)).stream()
                .allMatch(part -> !requireNonNullElse(
                                part.coverage().opened(), part.watermark().asOf())
                        .isBefore(time));
    }

    /** On a namespace's partition, or on all. Throws a Failure until each of those has finished its first sync. */
    public ClusterPast of(String cluster, @Nullable String namespace) {
        int home = namespace == null
                ? -1
                : Partitioner.partitionOf(
                        viewer.grant()
                                .require(new NamespaceKey(cluster, namespace))
                                .toString(),
                        tables.partitions());
        List<PartitionCoverage> parts = clusters.getOrDefault(cluster, List.of()).stream()
                .filter(part -> home < 0 || part.partition() == home)
                .toList();
        if (parts.size() < (home < 0 ? tables.partitions() : 1)) {
            throw Failure.unavailable(
                    "the past of cluster " + cluster + " is not ready: `podledger status` shows how far it has come");
        }
        for (PartitionCoverage part : parts) {
            if (part.coverage().opened() == null) {
                Watches.Stale pods = part.coverage().watches().stale().get(GroupKind.POD);
                throw SyncStatus.unsynced(cluster, pods == null ? null : pods.status());
            }
            viewer.grant().requireGrantedBy(cluster, part.coverage().source());
        }
        return new ClusterPast(cluster, parts, viewer);
    }

    /** For a namespace that may have been deleted, or left out, since. One that was never seen is more likely a slip than a zero. */
    public ClusterPast of(NamespaceKey key) {
        ClusterPast past = of(key.cluster(), key.namespace());
        if (!hasNamespace(key)) {
            throw QueryRouter.missing(
                    "namespace " + key.namespace() + " in the history of cluster " + key.cluster(),
                    past.freshness(key.namespace()));
        }
        return past;
    }

    /** One that has never held anything has no spans, and only for that is the present asked. */
    public boolean hasNamespace(NamespaceKey key) {
        return hasSpans(Sql.of("cluster = ? AND namespace = ?", key.cluster(), key.namespace()))
                || router.ask(
                                key.cluster(),
                                key.namespace(),
                                new QueryRouter.HasNamespace(key.cluster(), key.namespace()))
                        .get(0);
    }

    /** At any time. */
    public boolean hasSpans(Sql wanted) {
        return Stream.of("open_spans", "spans")
                .anyMatch(table -> !session.list(
                                Sql.of("SELECT 1 FROM ? WHERE ? LIMIT 1", Sql.of(table), wanted), row -> true)
                        .isEmpty());
    }

    @Override
    public void close() {
        session.close();
    }
}
