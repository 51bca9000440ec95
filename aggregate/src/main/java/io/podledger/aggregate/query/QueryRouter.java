package io.podledger.aggregate.query;

import io.podledger.aggregate.admission.StoredAdmissionContext;
import io.podledger.aggregate.advice.StoredObjects;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Figures;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a question's cluster and partition, and refuses to answer where the answer could be a false zero. */
public final class QueryRouter {
    /** One namespace's part of the store. */
    public record Scope(Replica store, NamespaceKey key, NamespaceEntry entry, Freshness freshness) {
        public Range<ApplicationEntry> applications() {
            return StoreKeys.applications(key.cluster()).under(key.namespace());
        }

        public Range<ObjectEntry> objects(GroupKind kind) {
            return StoreKeys.objects(key.cluster(), kind).under(key.namespace());
        }

        public StoredAdmissionContext admissionContext() {
            return new StoredAdmissionContext(
                    store,
                    key,
                    entry,
                    SyncStatus.requireSynced(store, key.cluster()).entry());
        }

        public StoredObjects namespaceObjects() {
            return new StoredObjects(store, key);
        }

        /** Something is only known not to exist while the books are current. */
        public Failure missing(String what) {
            return QueryRouter.missing(what + " in namespace " + key.namespace(), freshness);
        }
    }

    public record FreshnessOf(String cluster, @Nullable String namespace) implements PartitionQuery<Freshness> {
        @Override
        public Freshness run(Replica replica, Viewer viewer) {
            SyncStatus sync = SyncStatus.requireSynced(replica, cluster);
            if (namespace != null && !sync.entry().source().watches(namespace)) {
                throw Failure.notFound(
                        "namespace " + namespace + " is not among those that ingest watches: see its --namespaces");
            }
            viewer.grant().requireGrantedBy(cluster, sync.entry().source());
            Tenancy.requireCurrent(replica, cluster, namespace, viewer.grant());
            return sync.freshness(viewer, namespace);
        }
    }

    public record SourceOf(String cluster) implements PartitionQuery<Source> {
        @Override
        public Source run(Replica replica, Viewer viewer) {
            return SyncStatus.requireSynced(replica, cluster).entry().source();
        }
    }

    private final Partitions partitions;
    private final InstantSource clock;
    private final Grant grant;
    private final Clusters clusters;
    private final BillingTerms terms;

    public QueryRouter(Partitions partitions, InstantSource clock) {
        this(partitions, clock, Grant.ALL, new Clusters());
    }

    /** Every answer is confined to the grant. */
    public QueryRouter(Partitions partitions, InstantSource clock, Grant grant, Clusters clusters) {
        this(partitions, clock, grant, clusters, BillingTerms.NONE);
    }

    private QueryRouter(
            Partitions partitions, InstantSource clock, Grant grant, Clusters clusters, BillingTerms terms) {
        this.terms = terms;
        this.partitions = partitions;
        this.clock = clock;
        this.grant = grant;
        this.clusters = clusters;
    }

    public QueryRouter under(BillingTerms given) {
        return new QueryRouter(partitions, clock, grant, clusters, given);
    }

    public BillingTerms terms() {
        return terms;
    }

    public Partitions partitions() {
        return partitions;
    }

    public Grant grant() {
        return grant;
    }

    public Instant now() {
        return clock.instant();
    }

    public Viewer viewer() {
        return new Viewer(grant, now());
    }

    /** Throws what it failed with. */
    public static <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The cluster that was asked for, or the only one. */
    public String cluster(@Nullable String asked) {
        return clusters.find(asked, partitions, viewer());
    }

    /** The cluster that was asked for, or all that are not retired. */
    public List<String> clusters(@Nullable String asked) {
        return asked == null ? clusters.all(partitions, viewer()) : List.of(cluster(asked));
    }

    /** Of the namespace's partition, or of all. One that cannot answer fails the whole: a part sum would be a false one. */
    public <T> List<T> ask(String cluster, @Nullable String namespace, PartitionQuery<T> query) {
        List<Integer> wanted = namespace == null
                ? partitions.nearestFirst()
                : List.of(partitions.partitionOf(grant.require(new NamespaceKey(cluster, namespace))));
        var answers = new TreeMap<Integer, CompletableFuture<T>>();
        // The far ones first, so that they are under way while ours are read.
        for (int i = wanted.size() - 1; i >= 0; i--) {
            answers.put(wanted.get(i), partitions.ask(wanted.get(i), query, viewer()));
        }
        return answers.values().stream().map(QueryRouter::await).toList();
    }

    /** How the cluster's ingester is set. */
    public Source source(String cluster) {
        return await(partitions.ask(partitions.nearestFirst().get(0), new SourceOf(cluster), viewer()));
    }

    /** Of one namespace, or of the whole cluster. */
    public Freshness freshness(String cluster, @Nullable String namespace) {
        return ask(cluster, namespace, new FreshnessOf(cluster, namespace)).stream()
                .reduce(Freshness::and)
                .orElseThrow();
    }

    public <T> Found<T> inNamespace(NamespaceKey key, Function<Scope, T> query) {
        return partitions.read(partitions.partitionOf(grant.require(key)), store -> {
            Scope scope = scopeFor(store, key, viewer());
            return new Found<>(query.apply(scope), scope.freshness);
        });
    }

    public static Scope scopeFor(Replica store, NamespaceKey key, Viewer viewer) {
        return scope(store, key, new FreshnessOf(key.cluster(), key.namespace()).run(store, viewer));
    }

    /**
     * Reads applications together with the totals of the same commit, so that they add up. A cursor is a snapshot: it
     * belongs with totals that were the same just before and just after it was opened.
     */
    public static <T> T withApplications(
            Scope first,
            Range<ApplicationEntry> range,
            @Nullable String after,
            BiFunction<Scope, Cursor<ApplicationEntry>, T> query) {
        Scope scope = first;
        for (int attempt = 0; attempt < 100; attempt++) {
            try (Cursor<ApplicationEntry> cursor = scope.store.scan(range, after)) {
                Scope again = scope(scope.store, scope.key, scope.freshness);
                if (again.entry.equals(scope.entry) && (scope.store.standbyLag() == null || addsUp(scope))) {
                    return query.apply(scope, cursor);
                }
                scope = again;
            }
        }
        throw Failure.unavailable("namespace " + first.key.namespace() + " is changing too fast to be read");
    }

    /** A standby applies a transaction in batches, and so can be caught with half of one. */
    private static boolean addsUp(Scope scope) {
        return scope.store.rows(scope.applications()).stream()
                .map(row -> row.value().figures())
                .reduce(Figures.NONE, Figures::plus)
                .equals(scope.entry.figures());
    }

    private static Scope scope(Replica store, NamespaceKey key, Freshness freshness) {
        NamespaceEntry entry = store.get(StoreKeys.namespaces(key.cluster()).key(key.namespace()));
        if (entry == null) {
            throw missing("namespace " + key.namespace() + " in cluster " + key.cluster(), freshness);
        }
        return new Scope(store, key, requirePossible(key.namespace(), entry), freshness);
    }

    /** The engine repairs such sums as it makes them, but it can inherit them. */
    static NamespaceEntry requirePossible(String namespace, NamespaceEntry entry) {
        if (entry.figures().hasNegative()) {
            throw Failure.unavailable(
                    "the sums of namespace " + namespace
                            + " are negative, and so wrong: its next change or the next full sync repairs them; restart ingest to have one now");
        }
        return entry;
    }

    public static Failure missing(String what, Freshness freshness) {
        return freshness.stale()
                ? Failure.unavailable("no " + what + " is known, but the books are stale, so there may be one")
                : Failure.notFound("there is no " + what);
    }

    /** Whether the present has it. */
    public record HasNamespace(String cluster, String namespace) implements PartitionQuery<Boolean> {
        @Override
        public Boolean run(Replica replica, Viewer viewer) {
            return replica.get(StoreKeys.namespaces(cluster).key(namespace)) != null;
        }
    }
}
