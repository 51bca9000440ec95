package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Recommendation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clusters and namespaces that a caller may learn about.
 *
 * @param clusterUid of the cluster that has granted it, where one has
 */
public record Grant(List<Scope> scopes, @Nullable String clusterUid) {
    public static final String NOT_FOR = "this token is not for ";
    public static final Grant ALL = new Grant(List.of(new Scope(null, null)));

    /**
     * A part that is absent stands for any.
     *
     * @param createdAt of the one namespace of that name that it is for
     */
    public record Scope(
            @Nullable String cluster,
            @Nullable String namespace,
            @Nullable Instant createdAt) {
        public Scope(@Nullable String cluster, @Nullable String namespace) {
            this(cluster, namespace, null);
        }

        boolean covers(Scope other) {
            return (cluster == null || cluster.equals(other.cluster))
                    && (namespace == null || namespace.equals(other.namespace));
        }
    }

    public Grant(List<Scope> scopes) {
        this(scopes, null);
    }

    public boolean covers(Grant other) {
        return other.scopes.stream().allMatch(theirs -> scopes.stream().anyMatch(own -> own.covers(theirs)));
    }

    /** What went by that name before then was someone else's. Empty where it may see all that ever did. */
    public Optional<Instant> createdAt(String cluster, String namespace) {
        return clusterUid == null
                ? Optional.empty()
                : in(cluster)
                        .filter(scope -> namespace.equals(scope.namespace))
                        .findFirst()
                        .map(Scope::createdAt);
    }

    public boolean sees(Completion run) {

        return sees(run.cluster(), run.namespace())
                && createdAt(run.cluster(), run.namespace())
                        .filter(run.began()::isBefore)
                        .isEmpty();
    }

    public boolean sees(Recommendation advice) {
        return sees(advice.cluster(), advice.namespace())
                && createdAt(advice.cluster(), advice.namespace())
                        .filter(created -> advice.containers().stream()
                                .allMatch(
                                        container -> container.history().until().isBefore(created)))
                        .isEmpty();
    }

    /** With a slip in {@code --cluster}, one cluster's users would get another's books. */
    public void requireGrantedBy(String cluster, Source source) {
        if (clusterUid != null && source.clusterUid() != null && !clusterUid.equals(source.clusterUid())) {
            throw new Failure(
                    Failure.Cause.DENIED,
                    "the books of " + cluster
                            + " are not those of the cluster that signs users in: check this server's --cluster");
        }
    }

    public boolean isUnconfined() {
        return scopes.containsAll(ALL.scopes);
    }

    public boolean sees(String cluster) {
        return isUnconfined() || in(cluster).findAny().isPresent();
    }

    public boolean sees(String cluster, String namespace) {
        return isUnconfined()
                || in(cluster).anyMatch(scope -> scope.namespace == null || scope.namespace.equals(namespace));
    }

    /** In order; empty where it sees all of the cluster. */
    public Optional<List<String>> onlyNamespaces(String cluster) {
        return in(cluster).anyMatch(scope -> scope.namespace == null)
                ? Optional.empty()
                : Optional.of(in(cluster)
                        .map(scope -> requireNonNull(scope.namespace))
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** The refusal is the same whether or not the namespace exists. */
    public NamespaceKey require(NamespaceKey key) {
        if (!sees(key.cluster(), key.namespace())) {
            throw refusal("namespace " + key.namespace());
        }
        return key;
    }

    /** Nodes are the whole cluster's, and so is what they have to spare. */
    public void requireWhole(String cluster) {
        if (onlyNamespaces(cluster).isPresent()) {
            throw refusal("the nodes of cluster " + cluster + ", since it is confined to namespaces");
        }
    }

    /** Without the names of other namespaces. Where only those are behind, it is live. */
    public KindStatus narrow(String cluster, KindStatus status) {
        List<String> named = narrow(cluster, status.namespaces());
        return named != null && named.isEmpty()
                ? KindStatus.LIVE
                : new KindStatus(status.state(), status.reason(), status.since(), named);
    }

    public @Nullable List<String> narrow(String cluster, @Nullable List<String> namespaces) {
        return namespaces == null
                ? null
                : namespaces.stream().filter(name -> sees(cluster, name)).toList();
    }

    public static Failure refusal(String what) {
        return new Failure(Failure.Cause.DENIED, NOT_FOR + what);
    }

    private Stream<Scope> in(String cluster) {
        return scopes.stream().filter(scope -> scope.cluster == null || scope.cluster.equals(cluster));
    }
}
