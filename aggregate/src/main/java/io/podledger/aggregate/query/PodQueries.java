package io.podledger.aggregate.query;

import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import java.util.List;
import java.util.stream.Stream;

/** Pods, and the BCS TaskGroups that stand in for them. */
public final class PodQueries {
    private static final List<GroupKind> KINDS = List.of(GroupKind.POD, GroupKind.BCS_TASK_GROUP);

    private final Books books;

    public PodQueries(Books books) {
        this.books = books;
    }

    public Page<PodView> pods(NamespaceKey key, Paging paging) {
        var found = books.inNamespace(
                key,
                scope -> KINDS.stream()
                        .flatMap(kind ->
                                scope.store().rows(scope.objects(kind), paging.after(), paging.probe()).stream())
                        .toList());
        return Page.merge(List.of(found), paging).map(entry -> PodView.of(key.cluster(), entry));
    }

    public Found<PodView> pod(NamespaceKey key, String name) {
        return books.inNamespace(
                key,
                scope -> KINDS.stream()
                        .flatMap(kind -> Stream.ofNullable(
                                scope.store().get(scope.objects(kind).key(name))))
                        .map(entry -> PodView.of(key.cluster(), entry))
                        .findFirst()
                        .orElseThrow(() -> scope.missing("pod " + name)));
    }
}
