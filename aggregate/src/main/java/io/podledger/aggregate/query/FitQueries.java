package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.fit.Hearing;
import io.podledger.model.quota.FitAnswer;
import java.util.List;

/** Whether a manifest would fit. Asking changes nothing, and reserves nothing. */
public final class FitQueries {
    public record FitView(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            @JsonUnwrapped FitAnswer answer,
            Position position) {}

    private final Books books;

    public FitQueries(Books books) {
        this.books = books;
    }



    /** They are judged together, under the name of the first. */
    public Found<FitView> fit(NamespaceKey key, List<KubeObject> manifests) {
        return books.inNamespace(key, scope -> fit(scope, manifests));
    }

    static FitView fit(Books.Scope first, List<KubeObject> manifests) {
        return Books.withApplications(first, first.applications(), null, (scope, cursor) -> {
            FitAnswer answer =
                    new Hearing(scope.tenancy().with(cursor.take(Integer.MAX_VALUE)), manifests).withHolders();
            return new FitView(
                    scope.key().cluster(),
                    scope.key().namespace(),
                    AppRef.of(manifests.get(0).kind(), manifests.get(0).meta().name()),
                    scope.freshness().stale() ? answer.doubted("the books are stale") : answer,
                    scope.entry().stamp().position());
        });
    }
}
