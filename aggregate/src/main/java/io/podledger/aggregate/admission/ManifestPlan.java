package io.podledger.aggregate.admission;

import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.kinds.spi.PodSet;
import io.podledger.model.AppRef;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What applying one manifest would come to.
 *
 * @param sets the pods that it has in the end
 * @param steps what it must have at once on the way there
 * @param beside its claims that belong to no one pod, and the objects that it adds
 * @param replaced what it gives back
 */
public record ManifestPlan(
        AppRef application,
        List<PodSet> sets,
        @Nullable ExecutorCounts executors,
        List<Step> steps,
        AdmissionDefaults.Admitted beside,
        QuotaUse replaced,
        List<String> notConsidered) {
    /** The label says what fails if there is no room for it. */
    record Step(String label, List<PodSet> sets) {}

    ManifestPlan with(List<PodSet> other) {
        return new ManifestPlan(application, other, executors, List.of(), beside, replaced, notConsidered);
    }

    ManifestPlan withExecutors(long count) {
        return with(
                List.of(sets.get(0), new PodSet(sets.get(1).name(), sets.get(1).spec(), count)));
    }

    AdmissionDefaults.Admitted asked(AdmissionDefaults defaults) {
        return sets.stream()
                .map(set -> (sets.size() > 1 ? defaults.pod(set.spec()).as(set.name()) : defaults.pod(set.spec()))
                        .times(set.count()))
                .reduce(AdmissionDefaults.Admitted.NOTHING, AdmissionDefaults.Admitted::plus)
                .plus(beside);
    }
}
