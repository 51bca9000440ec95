package io.podledger.aggregate.admission;

import io.podledger.kinds.job.CronJobFacts;
import io.podledger.kinds.job.JobFacts;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.event.SpentBudget;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Refuses the new work of a team that has spent its budget. What exists already may change as it likes. */
public final class BudgetCheck {
    private BudgetCheck() {}

    public static Optional<FitAnswer> refusal(
            List<SpentBudget> spent, StoredAdmissionContext namespace, List<KubeObject> manifests) {
        return spent.isEmpty()
                ? Optional.empty()
                : manifests.stream()
                        .filter(one -> one.meta().namespace().equals(namespace.name()) && isNewWork(one, namespace))
                        .flatMap(one -> spent.stream()
                                .filter(budget -> budget.refuses(
                                        namespace.name(),
                                        namespace.teamOf(List.of(
                                                labelsOfItsPods(one), one.meta().labels())))))
                        .findFirst()
                        .map(budget -> FitAnswer.refused(budget.reason()));
    }

    private static boolean isNewWork(KubeObject manifest, AdmissionContext namespace) {
        return Kinds.takesRoom(manifest)
                && !Kinds.has(manifest.kind(), Trait.CLAIM)
                && namespace
                        .find(manifest.kind(), manifest.meta().name())
                        .map(existing -> Optional.ofNullable(
                                        Kinds.contributionOf(existing).definition())
                                .map(Definition::run)
                                .filter(run -> run.stage().isFinal())
                                .isPresent())
                        .orElse(true);
    }

    /** Only a Job's facts have them. */
    private static Map<String, String> labelsOfItsPods(KubeObject manifest) {
        return manifest.facts() instanceof JobFacts job
                ? job.spec().template().labels()
                : manifest.facts() instanceof CronJobFacts schedule
                        ? schedule.template().template().labels()
                        : Map.of();
    }
}
