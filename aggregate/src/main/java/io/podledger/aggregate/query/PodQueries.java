package io.podledger.aggregate.query;

import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.store.Range;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import java.util.List;

public final class PodQueries {
    private final Books books;

    public PodQueries(Books books) {
        this.books = books;
    }

    public Page<PodView> pods(NamespaceKey key, Paging paging) {
        var found = books.inNamespace(key, scope -> scope.store().rows(podsOf(key), paging.after(), paging.probe()));
        return Page.merge(List.of(found), paging).map(entry -> PodView.of(key.cluster(), entry));
    }

    public Found<PodView> pod(NamespaceKey key, String name) {
        return books.inNamespace(key, scope -> {
            ObjectEntry entry = scope.store().get(podsOf(key).key(name));
            if (entry == null) {
                throw scope.missing("pod " + name);
            }
            return PodView.of(key.cluster(), entry);
        });
    }

    private static Range<ObjectEntry> podsOf(NamespaceKey key) {
        return Keys.objects(key.cluster(), GroupKind.POD).under(key.namespace());
    }
}
