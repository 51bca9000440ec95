package io.podledger.aggregate.query.usage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.live.Descendants;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.kinds.autoscaler.Vpa;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.Headroom;
import io.podledger.model.quota.QuotaKeys;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pods, and the BCS TaskGroups that stand in for them. */
public final class PodQueries {
    private static final List<GroupKind> KINDS = Kinds.with(Trait.HOLDS).stream()
            .filter(kind -> !Kinds.has(kind, Trait.CLAIM))
            .toList();

    /** A pod, with its use and the VPA that controls it. */
    public record Detail(@JsonUnwrapped Measured<PodView> pod, Vpa.@Nullable Match vpa) {}

    private final QueryRouter router;

    public PodQueries(QueryRouter router) {
        this.router = router;
    }

    public Page<Detail> pods(NamespaceKey key, Paging paging) {
        return router.inNamespace(key, scope -> {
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
        return router.inNamespace(key, scope -> {
                    Set<AppRef> tree = treeOf(scope, kind, name);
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

    /**
     * Which of those that hold something are wanted.
     *
     * @param resource as a quota or a table names it
     * @param kind with the name, an application whose tree they are in
     */
    public record Behind(
            String resource,
            @Nullable String quota,
            @Nullable String team,
            @Nullable String kind,
            @Nullable String name) {}

    /** The pods, or the claims, behind a figure, the largest first. Pods by number go by their cpu. */
    public Page<Detail> behind(NamespaceKey key, Behind wanted, Paging paging) {
        return router.inNamespace(key, scope -> {
                    String resource = keyOf(wanted.resource);
                    QuotaFacts quota = wanted.quota == null
                            ? null
                            : Optional.ofNullable(scope.entry().quotas().get(wanted.quota))
                                    .orElseThrow(() -> scope.missing("quota " + wanted.quota));
                    Set<AppRef> tree =
                            wanted.kind == null || wanted.name == null ? null : treeOf(scope, wanted.kind, wanted.name);
                    Function<ObjectEntry, @Nullable String> teams = teams(scope);
                    Stream<Row<ObjectEntry>> rows = Kinds.with(Trait.HOLDS).stream()
                            .flatMap(kind -> scope.store().rows(scope.objects(kind)).stream())
                            .map(Row::value)
                            .filter(entry -> chargeOf(entry, quota, resource).signum() > 0
                                    && (tree == null
                                            || tree.contains(requireNonNull(entry.holding())
                                                    .application()))
                                    && (wanted.team == null
                                            || router.terms()
                                                    .teams()
                                                    .isOf(
                                                            wanted.team,
                                                            key.namespace(),
                                                            teams.apply(entry),
                                                            router.now())))
                            .map(entry -> new Row<>(
                                    Paging.largestFirst(
                                            chargeOf(
                                                    entry, quota, resource.equals(Amount.PODS) ? Amount.CPU : resource),
                                            entry.object().meta().name()),
                                    entry));
                    return Page.merge(List.of(new Rows<>(paging.pick(rows), scope.freshness())), paging)
                            .map(details(scope));
                })
                .value();
    }

    /** Within a quota, or whatever its scopes. */
    public static BigInteger chargeOf(ObjectEntry entry, @Nullable QuotaFacts quota, String key) {
        Holding holding = entry.holding();
        return holding == null
                ? BigInteger.ZERO
                : quota == null
                        ? holding.held().get(key)
                        : Headroom.whole(holding.quotaUse().heldIn(quota).get(key), RoundingMode.CEILING);
    }

    private static String keyOf(String resource) {
        String key = QuotaKeys.ofQuota(resource);
        return key.equals("storage") || !QuotaKeys.isEnforced(key) ? "requests." + key : key;
    }

    private static Set<AppRef> treeOf(QueryRouter.Scope scope, String kind, String name) {
        List<AppRef> named = scope.store().rows(scope.applications().under(name)).stream()
                .map(row -> row.value().application())
                .toList();
        return Descendants.of(
                scope.store(),
                scope.key(),
                UsageQueries.only(named, Function.identity(), kind)
                        .orElseThrow(() -> scope.missing("application " + kind + "/" + name)));
    }

    /** A pod's own, or else its application's. */
    private static Function<ObjectEntry, @Nullable String> teams(QueryRouter.Scope scope) {
        var known = new HashMap<AppRef, Optional<String>>();
        return pod -> pod.team() != null || pod.holding() == null
                ? pod.team()
                : known.computeIfAbsent(
                                pod.holding().application(),
                                application -> Optional.ofNullable(
                                                scope.store().get(StoreKeys.application(scope.key(), application)))
                                        .map(ApplicationEntry::profile)
                                        .map(Profile::payer))
                        .orElse(null);
    }

    public Found<Detail> pod(NamespaceKey key, String name) {
        return router.inNamespace(
                key,
                scope -> KINDS.stream()
                        .flatMap(kind -> Stream.ofNullable(
                                scope.store().get(scope.objects(kind).key(name))))
                        .map(details(scope))
                        .findFirst()
                        .orElseThrow(() -> scope.missing("pod " + name)));
    }

    private Function<ObjectEntry, Detail> details(QueryRouter.Scope scope) {
        var measures = new Measures(scope.store(), scope.key().cluster(), router.now());
        Map<String, List<Vpa>> vpas = scope.namespaceObjects().vpas();
        Function<ObjectEntry, @Nullable String> teams = teams(scope);
        return entry -> new Detail(
                measures.pod(
                        PodView.of(
                                scope.key().cluster(),
                                entry,
                                router.terms().teams().of(scope.key().namespace(), teams.apply(entry), router.now())),
                        entry),
                entry.object().facts() instanceof PodFacts pod
                        ? Vpa.match(entry.object().meta(), pod.spec(), vpas, scope.namespaceObjects())
                                .orElse(null)
                        : null);
    }
}
