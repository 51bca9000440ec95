package io.podledger.model.quota;

import io.podledger.model.AppRef;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.fit.Catalog;
import io.podledger.model.internal.fit.Defaults;
import io.podledger.model.internal.fit.Holders;
import io.podledger.model.internal.fit.Judge;
import io.podledger.model.internal.fit.Plan;
import java.util.List;
import java.util.Map;

/**
 * Decides whether a candidate's pods would be admitted to a namespace.
 *
 * @deprecated a front for the judge of manifests, with none of the cluster's classes
 */
@Deprecated
public final class Fit {
    /**
     * The namespace as it stands.
     *
     * @param applications what each holds and has yet to create
     * @param replaced what the candidate would give back
     * @param exists whether the candidate's own object is there already
     */
    public record Namespace(
            Map<String, QuotaFacts> quotas,
            Admission admission,
            Map<AppRef, QuotaUse> applications,
            QuotaUse replaced,
            boolean exists) {}

    private Fit() {}

    public static FitAnswer of(Candidate candidate, Namespace namespace) {
        var judge = new Judge(
                namespace.quotas,
                namespace.applications.values().stream().reduce(QuotaUse.NONE, QuotaUse::plus),
                List.of(),
                new Defaults(Catalog.of(List.of()), List.of(), namespace.admission, namespace.quotas));
        FitAnswer answer = judge.answer(List.of(Plan.of(candidate, namespace.replaced, namespace.exists)), List.of());
        return Holders.addedTo(answer, namespace.quotas, namespace::applications);
    }
}
