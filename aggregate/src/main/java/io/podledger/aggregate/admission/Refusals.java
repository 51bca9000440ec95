package io.podledger.aggregate.admission;

import io.podledger.aggregate.admission.FitAnswer.Trial;
import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.kinds.workload.WorkloadFacts;
import io.podledger.model.AppRef;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.Refusal;
import io.podledger.model.quota.QuotaUse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the applications that lack pods which the API server would refuse. A Job's controller says so only in an Event, so this works it out. */
public final class Refusals {
    private final AdmissionContext namespace;
    private final QuotaCheck now;
    private final QuotaCheck whenEmpty;

    private Refusals(AdmissionContext namespace) {
        this.namespace = namespace;
        AdmissionDefaults defaults = AdmissionDefaults.in(namespace);
        now = new QuotaCheck(namespace.quotas(), namespace.use(), namespace.counted(), defaults).withoutPending();
        var unused = new HashMap<String, QuotaFacts>();
        namespace
                .quotas()
                .forEach((name, quota) -> unused.put(name, new QuotaFacts(quota.hard(), Map.of(), quota.scopes())));
        whenEmpty = new QuotaCheck(unused, QuotaUse.NONE, List.of(), defaults);
    }

    /** Those that want most cpu come first. */
    public static List<Refusal> in(AdmissionContext namespace) {
        var refusals = new Refusals(namespace);
        return namespace.members().stream()
                .filter(member -> member.podsLacking() > 0)
                .flatMap(member -> refusals.of(member).stream())
                .sorted(Comparator.comparing(
                                (Refusal refusal) -> refusal.wants().get(Amount.CPU))
                        .reversed())
                .toList();
    }

    private Optional<Refusal> of(AdmissionContext.Member member) {
        AppRef name = member.application();
        Submission all = namespace
                .find(name.groupKind(), name.name())
                .map(Refusals::podsOf)
                .orElse(Submission.of());

        if (all.podSets().isEmpty()) {
            return Optional.empty();
        }
        List<PodSet> lacking = lacking(
                all.stages().isEmpty()
                        ? all.podSets()
                        : namespace
                                .find(name.groupKind(), name.name())
                                .map(BatchKinds::neededBy)
                                .orElseThrow(),
                member);
        PodSet next = lacking.get(0);
        ManifestPlan onePod = ManifestPlan.of(name, List.of(new PodSet(next.name(), next.spec(), 1)));
        var inFull =
                new ManifestPlan(name, all, List.of(), AdmissionDefaults.Admitted.NOTHING, QuotaUse.NONE, List.of());
        if (now.admits(onePod) && whenEmpty.admits(inFull)) {
            return Optional.empty();
        }
        Trial ofNext = now.trial(List.of(onePod));
        Trial whole = whenEmpty.trial(List.of(inFull));
        boolean neverFits = !whole.shortfall().isEmpty();
        if (ofNext.verdict() == FitAnswer.Verdict.FITS && !neverFits) {
            return Optional.empty();
        }
        Trial ofAll = now.trial(List.of(ManifestPlan.of(name, lacking)));
        Trial deciding = ofNext.verdict() == FitAnswer.Verdict.FITS ? whole : ofNext;
        FitAnswer.Binding binding = deciding.refusals().isEmpty() ? deciding.binding() : null;
        return Optional.of(new Refusal(
                name,
                ofAll.needs(),
                (ofNext.verdict() == FitAnswer.Verdict.FITS
                                ? "it can never have all its pods: "
                                : "its next " + next.name() + " is refused: ")
                        + deciding.reason(),
                binding == null ? null : binding.quota(),
                binding == null ? null : binding.resource(),
                ofAll.shortfall(),
                neverFits));
    }

    /** Pods are made in the order of their sets. One that has them all, and lacks one, is rolling out. */
    private static List<PodSet> lacking(List<PodSet> all, AdmissionContext.Member member) {
        var lacking = new ArrayList<PodSet>();
        long have = member.podsCovered();
        long left = member.podsLacking();
        for (PodSet set : all) {
            long count = Math.min(left, set.count() - have);
            if (count > 0) {
                lacking.add(new PodSet(set.name(), set.spec(), count));
                left -= count;
            }
            have = Math.max(0, have - set.count());
        }
        PodSet last = all.get(all.size() - 1);
        return lacking.isEmpty() ? List.of(new PodSet(last.name(), last.spec(), 1)) : lacking;
    }

    private static Submission podsOf(KubeObject object) {
        if (object.facts() instanceof WorkloadFacts workload) {
            return Submission.of(new PodSet("pod", workload.template(), workload.replicas()));
        }
        try {
            return Kinds.submitterOf(object)
                    .map(kind -> kind.submissionOf(object))
                    .orElse(Submission.of());
        } catch (ProblemException unsized) {
            return Submission.of();
        }
    }
}
