package io.podledger.aggregate.advice;

import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.kinds.autoscaler.NamespaceObjects;
import io.podledger.kinds.autoscaler.Vpa;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One namespace's objects, as the ledger has them. */
public record StoredObjects(StoreReader ledger, NamespaceKey namespace) implements NamespaceObjects {
    @Override
    public @Nullable KubeObject find(GroupKind kind, String name) {
        ObjectEntry entry = ledger.get(range(kind).key(name));
        return entry == null ? null : entry.object();
    }

    /** Of the namespace itself, if the books have its object. */
    public Optional<Instant> createdAt() {
        return Optional.ofNullable(find(GroupKind.NAMESPACE, namespace.namespace()))
                .map(object -> object.meta().creationTimestamp());
    }

    /** False while a kind is being listed, or cannot be watched. */
    boolean follows(GroupKind kind) {
        ClusterEntry cluster = ledger.get(StoreKeys.clusters().key(namespace.cluster()));
        Watch watch = cluster == null ? null : cluster.watches().get(kind);
        return watch == null || !watch.status().isStaleIn(namespace.namespace());
    }

    public Map<String, List<Vpa>> vpas() {
        return !Entries.mayHaveAny(ledger, namespace.cluster(), GroupKind.VPA)
                ? Map.of()
                : Vpa.byTargetName(ledger.rows(range(GroupKind.VPA)).stream()
                        .map(row -> row.value().object()));
    }

    private Range<ObjectEntry> range(GroupKind kind) {
        return StoreKeys.objects(namespace.cluster(), kind).under(namespace.namespace());
    }
}
