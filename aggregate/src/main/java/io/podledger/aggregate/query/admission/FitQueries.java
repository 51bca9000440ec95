package io.podledger.aggregate.query.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.admission.AdmissionContext;
import io.podledger.aggregate.admission.FitAnswer;
import io.podledger.aggregate.admission.FitCheck;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ChangeStamp;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.facts.KubeObject;
import java.util.List;

/** Whether a manifest would fit. Asking changes nothing, and reserves nothing. */
public final class FitQueries {
    public record FitView(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            @JsonUnwrapped FitAnswer answer,
            Position position) {}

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
                                fit(QueryRouter.scopeFor(store, key, router.viewer()), manifests), freshness);
                    }
                    ProgressEntry progress = requireNonNull(store.get(StoreKeys.progress(key.cluster())));
                    var stamp = new ChangeStamp(
                            progress.clock(),
                            new Position(router.partitions().partitionOf(key), progress.offset()),
                            true);
                    var made = new QueryRouter.Scope(store, key, NamespaceEntry.empty(stamp), freshness);
                    return new Found<>(viewOf(made, made.admissionContext(), manifests), freshness);
                });
    }

    static FitView fit(QueryRouter.Scope first, List<KubeObject> manifests) {
        return QueryRouter.withApplications(
                first,
                first.applications(),
                null,
                (scope, cursor) ->
                        viewOf(scope, scope.admissionContext().with(cursor.take(Integer.MAX_VALUE)), manifests));
    }

    private static FitView viewOf(QueryRouter.Scope scope, AdmissionContext namespace, List<KubeObject> manifests) {
        FitAnswer answer = new FitCheck(namespace, manifests).withHolders();
        return new FitView(
                scope.key().cluster(),
                scope.key().namespace(),
                AppRef.of(manifests.get(0).kind(), manifests.get(0).meta().name()),
                scope.freshness().stale() ? answer.doubted("the books are stale") : answer,
                scope.entry().stamp().position());
    }
}
