package io.podledger.aggregate.query.admission;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.admission.FitAnswer;
import io.podledger.aggregate.admission.FitCheck;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.model.AppRef;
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
        return router.inNamespace(key, scope -> fit(scope, manifests));
    }

    static FitView fit(QueryRouter.Scope first, List<KubeObject> manifests) {
        return QueryRouter.withApplications(first, first.applications(), null, (scope, cursor) -> {
            FitAnswer answer = new FitCheck(scope.admissionContext().with(cursor.take(Integer.MAX_VALUE)), manifests)
                    .withHolders();
            return new FitView(
                    scope.key().cluster(),
                    scope.key().namespace(),
                    AppRef.of(manifests.get(0).kind(), manifests.get(0).meta().name()),
                    scope.freshness().stale() ? answer.doubted("the books are stale") : answer,
                    scope.entry().stamp().position());
        });
    }
}
