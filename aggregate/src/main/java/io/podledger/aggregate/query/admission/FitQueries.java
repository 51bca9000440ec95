package io.podledger.aggregate.query.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.admission.AdmissionContext;
import io.podledger.aggregate.admission.BudgetCheck;
import io.podledger.aggregate.admission.FitAnswer;
import io.podledger.aggregate.admission.FitCheck;
import io.podledger.aggregate.admission.StoredAdmissionContext;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.HourlyCost;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ChangeStamp;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.cluster.NodeFacts;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a manifest would fit. Asking changes nothing, and reserves nothing. */
public final class FitQueries {
    public record FitView(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            @JsonUnwrapped FitAnswer answer,
            Position position,
            @Nullable HourlyCost hourlyCost) {}

    private final QueryRouter router;

    public FitQueries(QueryRouter router) {
        this.router = router;
    }

    /** They are judged together, under the name of the first. */
    public Found<FitView> fit(NamespaceKey key, List<KubeObject> manifests) {
        return router.partitions()
                .read(router.partitions().partitionOf(router.grant().require(key)), store -> {
                    Freshness freshness =
                            new QueryRouter.FreshnessOf(key.cluster(), key.namespace()).run(store, router.viewer());
                    boolean isBrought = manifests.stream()
                            .anyMatch(one -> one.reference().equals(AppRef.of(GroupKind.NAMESPACE, key.namespace())));
                    if (!isBrought || store.get(StoreKeys.namespace(key)) != null) {
                        return new Found<>(
                                fit(
                                        QueryRouter.scopeFor(store, key, router.viewer()),
                                        manifests,
                                        router.terms(),
                                        router.now()),
                                freshness);
                    }
                    ProgressEntry progress = requireNonNull(store.get(StoreKeys.progress(key.cluster())));
                    var stamp = new ChangeStamp(
                            progress.clock(),
                            new Position(router.partitions().partitionOf(key), progress.offset()),
                            true);
                    var made = new QueryRouter.Scope(store, key, NamespaceEntry.empty(stamp), freshness);
                    return new Found<>(
                            viewOf(made, made.admissionContext(), manifests, router.terms(), router.now()), freshness);
                });
    }

    static FitView fit(QueryRouter.Scope first, List<KubeObject> manifests, BillingTerms terms, Instant now) {
        return QueryRouter.withApplications(
                first,
                first.applications(),
                null,
                (scope, cursor) -> viewOf(
                        scope, scope.admissionContext().with(cursor.take(Integer.MAX_VALUE)), manifests, terms, now));
    }

    private static FitView viewOf(
            QueryRouter.Scope scope,
            StoredAdmissionContext namespace,
            List<KubeObject> manifests,
            BillingTerms terms,
            Instant now) {
        FitAnswer sized = new FitCheck(namespace, manifests).withHolders();
        FitAnswer answer =
                BudgetCheck.refusal(terms.spent(), namespace, manifests).orElse(sized);
        Amount needs = sized.trial().needs();
        return new FitView(
                scope.key().cluster(),
                scope.key().namespace(),
                AppRef.of(manifests.get(0).kind(), manifests.get(0).meta().name()),
                scope.freshness().stale() ? answer.doubted("the books are stale") : answer,
                scope.entry().stamp().position(),
                terms.prices() == null || needs.isEmpty()
                        ? null
                        : HourlyCost.of(needs, terms.prices(), now, shapesOfTheNodes(namespace)));
    }

    private static Map<String, Amount> shapesOfTheNodes(AdmissionContext namespace) {
        return namespace.all(ClusterFamily.NODE).stream()
                .flatMap(node ->
                        node.facts() instanceof NodeFacts facts ? Stream.of(facts.supply(node.meta())) : Stream.empty())
                .collect(Collectors.toMap(Supply::nodeClass, Supply::allocatable, Amount::max));
    }
}
