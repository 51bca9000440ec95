package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.store.Row;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.autoscale.Vpa;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pods, and the BCS TaskGroups that stand in for them. */
public final class PodQueries {
    private static final List<GroupKind> KINDS = Kinds.with(Trait.HOLDS);

    /** A pod, with its use and the VPA that controls it. */
    public record Detail(@JsonUnwrapped Measured<PodView> pod, Vpa.@Nullable Match vpa) {}

    private final Books books;

    public PodQueries(Books books) {
        this.books = books;
    }

    public Page<Detail> pods(NamespaceKey key, Paging paging) {
        return books.inNamespace(key, scope -> {
                    List<Row<ObjectEntry>> rows = KINDS.stream()
                            .flatMap(kind ->
                                    scope.store().rows(scope.objects(kind), paging.after(), paging.probe()).stream())
                            .toList();
                    return Page.merge(List.of(new Rows<>(rows, scope.freshness())), paging)
                            .map(details(scope));
                })
                .value();
    }

    /** With those of its descendants. Pods are stored by name, so this looks through those of the namespace. */
    public Page<Detail> podsOf(NamespaceKey key, String kind, String name, Paging paging) {
        return books.inNamespace(key, scope -> {
                    List<AppRef> named = scope.store().rows(scope.applications().under(name)).stream()
                            .map(row -> row.value().application())
                            .toList();
                    AppRef application = UsageQueries.only(named, Function.identity(), kind)
                            .orElseThrow(() -> scope.missing("application " + kind + "/" + name));
                    Set<AppRef> tree = Descendants.of(scope.store(), key, application);
                    List<Row<ObjectEntry>> rows = KINDS.stream()
                            .flatMap(pods -> scope
                                    .store()
                                    .rows(
                                            scope.objects(pods),
                                            paging.after(),
                                            paging.probe(),
                                            pod -> pod.holding() != null
                                                    && tree.contains(
                                                            pod.holding().application()))
                                    .stream())
                            .toList();
                    return Page.merge(List.of(new Rows<>(rows, scope.freshness())), paging)
                            .map(details(scope));
                })
                .value();
    }

    public Found<Detail> pod(NamespaceKey key, String name) {
        return books.inNamespace(
                key,
                scope -> KINDS.stream()
                        .flatMap(kind -> Stream.ofNullable(
                                scope.store().get(scope.objects(kind).key(name))))
                        .map(details(scope))
                        .findFirst()
                        .orElseThrow(() -> scope.missing("pod " + name)));
    }

    private Function<ObjectEntry, Detail> details(Books.Scope scope) {
        var measures = new Measures(scope.store(), scope.key().cluster(), books.now());
        Map<String, List<Vpa>> vpas = scope.neighbours().vpas();
        return entry -> new Detail(
                measures.pod(PodView.of(scope.key().cluster(), entry), entry),
                entry.object().facts() instanceof PodFacts pod
                        ? Vpa.match(entry.object().meta(), pod.spec(), vpas, scope.neighbours())
                                .orElse(null)
                        : null);
    }
}
