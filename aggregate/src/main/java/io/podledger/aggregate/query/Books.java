package io.podledger.aggregate.query;

import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.measure.StoredObjects;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds a question's cluster and partition, and refuses to answer where the answer could be a false zero. */
public final class Books {
    /** One namespace's part of the store. */
    record Scope(Replica store, NamespaceKey key, NamespaceEntry entry, Freshness freshness) {
        Range<ApplicationEntry> applications() {
            return Keys.applications(key.cluster()).under(key.namespace());
        }

        Range<ObjectEntry> objects(GroupKind kind) {
            return Keys.objects(key.cluster(), kind).under(key.namespace());
        }

        StoredObjects neighbours() {
            return new StoredObjects(store, key);
        }

        /** Something is only known not to exist while the books are current. */
        Failure missing(String what) {
            return Books.missing(what + " in namespace " + key.namespace(), freshness);
        }
    }

    private final Partitions partitions;
    private final InstantSource clock;

    public Books(Partitions partitions, InstantSource clock) {
        this.partitions = partitions;
        this.clock = clock;
    }

    Partitions partitions() {
        return partitions;
    }

    public Instant now() {
        return clock.instant();
    }

    /** The cluster that was asked for, or the only one. */
    public String cluster(@Nullable String asked) {
        return partitions.read(0, store -> {
            if (asked != null && store.get(Keys.CLUSTERS.key(asked)) != null) {
                return asked;
            }
            List<Row<ClusterEntry>> all = store.rows(Keys.CLUSTERS);
            // A retired cluster has to be named, unless there is no other.
            boolean anyActive = all.stream().anyMatch(row -> !row.value().isRetired());
            List<String> known = all.stream()
                    .filter(row -> !anyActive || !row.value().isRetired())
                    .map(Row::name)
                    .toList();
            if (asked == null && known.size() == 1) {
                return known.get(0);
            } else if (asked == null && !known.isEmpty()) {
                throw Failure.badInput("name a cluster: there are " + String.join(", ", known));
            }
            boolean caughtUp = known.stream()
                    .map(name -> Standing.find(store, name))
                    .anyMatch(standing -> standing != null && !standing.isSilent(now()));
            throw caughtUp
                    ? Failure.notFound("there is no cluster " + asked + "; there is " + String.join(", ", known))
                    : Failure.unavailable("nothing has been heard from "
                            + (asked == null ? "any cluster" : "cluster " + asked) + " yet: is ingest running?");
        });
    }

    /** The cluster that was asked for, or all of them. */
    List<String> clusters(@Nullable String asked) {
        List<String> all = asked == null
                ? partitions.read(
                        0,
                        store -> store.rows(Keys.CLUSTERS).stream()
                                .map(Row::name)
                                .toList())
                : List.of();
        return all.isEmpty() ? List.of(cluster(asked)) : all;
    }

    /** For a namespace that may have been deleted, or left out, since. One that was never seen is more likely a slip than a zero. */
    <T> Found<T> inHistoryOf(NamespaceKey key, Function<Past, T> query) {
        return partitions.read(partitions.partitionOf(key), store -> {
            Past past = Past.of(store, key.cluster());
            Freshness freshness = past.standing().freshness(now(), key.namespace());
            if (!past.hasNamespace(key.namespace())) {
                throw missing(
                        "namespace " + key.namespace() + " in the history of cluster " + key.cluster(), freshness);
            }
            return new Found<>(query.apply(past), freshness);
        });
    }

    /** Of one namespace, or of the whole cluster. */
    public Freshness freshness(String cluster, @Nullable String namespace) {
        return namespace == null
                ? inCluster(cluster, store -> cluster).stream()
                        .map(Found::freshness)
                        .reduce(Freshness::and)
                        .orElseThrow()
                : onPartitionOf(new NamespaceKey(cluster, namespace), (store, freshness) -> freshness)
                        .value();
    }

    <T> List<Found<T>> inCluster(String cluster, Function<Replica, T> query) {
        return partitions.readAll(store -> {
            Freshness freshness = Standing.requireSynced(store, cluster).freshness(now(), null);
            return new Found<>(query.apply(store), freshness);
        });
    }

    /** For a namespace that may have been deleted. */
    <T> Found<T> onPartitionOf(NamespaceKey key, BiFunction<Replica, Freshness, T> query) {
        return partitions.read(partitions.partitionOf(key), store -> {
            Standing standing = Standing.requireSynced(store, key.cluster());
            if (!standing.entry().source().watches(key.namespace())) {
                throw Failure.notFound("namespace " + key.namespace() + " is not among those that ingest watches");
            }
            Freshness freshness = standing.freshness(now(), key.namespace());
            return new Found<>(query.apply(store, freshness), freshness);
        });
    }

    <T> Found<T> inNamespace(NamespaceKey key, Function<Scope, T> query) {
        return onPartitionOf(key, (store, freshness) -> query.apply(scope(store, key, freshness)));
    }

    /**
     * Reads applications together with the totals of the same commit, so that they add up. A cursor is a snapshot: it
     * belongs with totals that were the same just before and just after it was opened.
     */
    static <T> T withApplications(
            Scope first,
            Range<ApplicationEntry> range,
            @Nullable String after,
            BiFunction<Scope, Cursor<ApplicationEntry>, T> query) {
        Scope scope = first;
        for (int attempt = 0; attempt < 100; attempt++) {
            try (Cursor<ApplicationEntry> cursor = scope.store.scan(range, after)) {
                Scope again = scope(scope.store, scope.key, scope.freshness);
                if (again.entry.equals(scope.entry)) {
                    return query.apply(scope, cursor);
                }
                scope = again;
            }
        }
        throw Failure.unavailable("namespace " + first.key.namespace() + " is changing too fast to be read");
    }

    private static Scope scope(Replica store, NamespaceKey key, Freshness freshness) {
        NamespaceEntry entry = store.get(Keys.namespaces(key.cluster()).key(key.namespace()));
        if (entry == null) {
            throw missing("namespace " + key.namespace() + " in cluster " + key.cluster(), freshness);
        }
        return new Scope(store, key, entry, freshness);
    }

    private static Failure missing(String what, Freshness freshness) {
        return freshness.stale()
                ? Failure.unavailable("no " + what + " is known, but the books are stale, so there may be one")
                : Failure.notFound("there is no " + what);
    }
}
