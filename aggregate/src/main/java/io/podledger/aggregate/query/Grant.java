package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.KindStatus;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clusters and namespaces that a caller may learn about. */
public record Grant(List<Scope> scopes) {
    public static final Grant ALL = new Grant(List.of(new Scope(null, null)));

    /** A part that is absent stands for any. */
    public record Scope(@Nullable String cluster, @Nullable String namespace) {}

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

    static Failure refusal(String what) {
        return new Failure(Failure.Cause.DENIED, "this token is not for " + what);
    }

    private Stream<Scope> in(String cluster) {
        return scopes.stream().filter(scope -> scope.cluster == null || scope.cluster.equals(cluster));
    }
}
