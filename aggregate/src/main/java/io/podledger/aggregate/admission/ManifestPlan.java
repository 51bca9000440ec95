package io.podledger.aggregate.admission;

import io.podledger.aggregate.admission.AdmissionDefaults.Admitted;
import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What applying one manifest would come to.
 *
 * @param pods those that it has in the end
 * @param steps what it must have at once on the way there
 * @param beside its claims that belong to no one pod, and the objects that it adds
 * @param replaced what it gives back
 */
public record ManifestPlan(
        AppRef application,
        Submission pods,
        List<Step> steps,
        Admitted beside,
        QuotaUse replaced,
        List<String> notConsidered) {

    /** The label says what fails if there is no room for it. */
    record Step(String label, List<PodSet> sets) {}

    static ManifestPlan of(AppRef application, List<PodSet> sets) {
        return new ManifestPlan(
                application, Submission.of(sets, null), List.of(), Admitted.NOTHING, QuotaUse.NONE, List.of());
    }

    List<PodSet> sets() {
        return pods.podSets();
    }

    @Nullable
    ExecutorCounts executors() {
        return pods.executors();
    }

    ManifestPlan with(List<PodSet> other) {
        return new ManifestPlan(
                application, Submission.of(other, executors()), List.of(), beside, replaced, notConsidered);
    }

    ManifestPlan withExecutors(long count) {
        return with(List.of(
                sets().get(0), new PodSet(sets().get(1).name(), sets().get(1).spec(), count)));
    }

    ManifestPlan adding(QuotaUse objects) {
        return new ManifestPlan(
                application,
                pods,
                steps,
                beside.plus(new Admitted(Amount.NONE, objects, List.of())),
                replaced,
                notConsidered);
    }

    ManifestPlan givingBack(QuotaUse other) {
        return new ManifestPlan(application, pods, steps, beside, other, notConsidered);
    }

    /** Its pods hold nothing any more, and are still stored. */
    ManifestPlan ended(AdmissionDefaults defaults) {
        return with(List.of())
                .adding(sets().stream()
                        .map(set -> defaults.ended(set.spec(), set.count()))
                        .reduce(QuotaUse.NONE, QuotaUse::plus));
    }

    /** What it has in each of its stages. */
    List<Admitted> stages(AdmissionDefaults defaults) {
        return (pods.elsewhere() ? List.of(List.<PodSet>of()) : pods.atOnce())
                .stream()
                        .map(stage -> stage.stream()
                                .map(set -> (sets().size() > 1
                                                ? defaults.pod(set.spec()).as(set.name())
                                                : defaults.pod(set.spec()))
                                        .times(set.count()))
                                .reduce(Admitted.NOTHING, Admitted::plus)
                                .plus(beside))
                        .toList();
    }

    /** The most that it has at once. */
    Admitted asked(AdmissionDefaults defaults) {
        return stages(defaults).stream().reduce(Admitted::max).orElseThrow();
    }

    /** The same within a quota, in thousandths. Stages may differ in their classes of pod, so this can be less. */
    Amount askedOf(QuotaFacts quota, AdmissionDefaults defaults) {
        return stages(defaults).stream().map(stage -> stage.use().heldIn(quota)).reduce(Amount.NONE, Amount::max);
    }
}
