package io.podledger.aggregate.admission;

import io.podledger.aggregate.admission.AdmissionDefaults.Admitted;
import io.podledger.aggregate.admission.FitAnswer.Trial;
import io.podledger.aggregate.admission.FitAnswer.Verdict;
import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.Headroom;
import io.podledger.model.quota.QuotaKeys;
import io.podledger.model.quota.QuotaUse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets plans against a namespace's quotas. */
public record QuotaCheck(
        Map<String, QuotaFacts> quotas, QuotaUse use, List<String> counted, AdmissionDefaults defaults) {
    private static final List<String> NEVER_CONSIDERED =
            List.of("whether any node has room", "admission webhooks, and sidecars that they inject");

    /** They are judged together. The answer has no holders. */
    public FitAnswer answer(List<ManifestPlan> plans, List<String> warnings) {
        ManifestPlan first = plans.get(0);
        ExecutorCounts executors = first.executors();
        LongFunction<Trial> withExecutors = count -> trial(replacing(plans, first, first.withExecutors(count)));
        Trial trial = trial(plans);
        Long most = executors == null ? null : mostExecutors(withExecutors);
        List<String> unjudged = unjudged(plans);
        var notes = new ArrayList<>(plans.stream()
                .flatMap(plan -> plan.notConsidered().stream())
                .distinct()
                .toList());
        notes.addAll(defaults.missingTemplates());
        notes.addAll(NEVER_CONSIDERED);
        notes.addAll(defaults.notConsidered());
        if (!unjudged.isEmpty()) {
            notes.add("its use of " + String.join(", ", unjudged) + ", which a quota limits");
        }
        return new FitAnswer(
                trial,
                most,
                executors != null && executors.dynamic() ? atMaximum(withExecutors, executors.max(), most) : null,
                List.of(),
                notes,
                new FitAnswer.Remarks(
                        sizes(plans),
                        trial.verdict() == Verdict.FITS || isAdmittedNow(plans),
                        alsoShort(plans, trial),
                        unjudged,
                        warnings,
                        null));
    }

    /** As the API server sees the namespace. */
    QuotaCheck withoutPending() {
        return new QuotaCheck(quotas, use.withoutPending(), counted, defaults);
    }

    /** Whether there is room for all its pods and nothing against them, which is quicker to tell than a trial. */
    boolean admits(ManifestPlan plan) {
        return verdictOf(plan.asked(defaults), demands(List.of(plan))) == Verdict.FITS;
    }

    private static Verdict verdictOf(Admitted asked, List<Demand> demands) {
        return asked.refusals().isEmpty() && demands.stream().noneMatch(Demand::isShort)
                ? Verdict.FITS
                : Verdict.DOES_NOT_FIT;
    }

    Trial trial(List<ManifestPlan> plans) {
        Trial last = trialOfTheEnd(plans);
        for (ManifestPlan plan : plans) {
            for (ManifestPlan.Step step :
                    last.verdict() == Verdict.FITS ? plan.steps() : List.<ManifestPlan.Step>of()) {
                List<ManifestPlan> then = replacing(plans, plan, plan.with(step.sets()));
                Trial way = trialOfTheEnd(then);
                if (!way.shortfall().isEmpty()) {
                    return new Trial(
                            way.verdict(),
                            step.label() + ": " + demands(then).get(0).describe(),
                            null,
                            last.needs(),
                            way.binding(),
                            way.shortfall(),
                            List.of());
                }
            }
        }
        return last;
    }

    private Trial trialOfTheEnd(List<ManifestPlan> plans) {
        Admitted asked = asked(plans);
        List<Demand> demands = demands(plans);
        Demand binding = demands.isEmpty() ? null : demands.get(0);
        Amount shortfall = demands.stream()
                .map(demand ->
                        Amount.of(Map.of(demand.room().key(), demand.binding().shortfall())))
                .reduce(Amount.NONE, Amount::max);
        String reason = binding == null ? "no quota applies to it" : binding.describe();
        return new Trial(
                verdictOf(asked, demands),
                asked.refusals().isEmpty() ? reason : asked.refusals().get(0),
                plans.get(0).executors() == null
                        ? null
                        : plans.get(0).sets().get(1).count(),
                asked.amount().capped(),
                binding == null ? null : binding.binding(),
                shortfall,
                asked.refusals());
    }

    private boolean isAdmittedNow(List<ManifestPlan> plans) {
        List<ManifestPlan> asTheyAre = plans.stream()
                .map(plan -> plan.givingBack(plan.replaced().withoutPending()))
                .toList();
        return withoutPending().trial(asTheyAre).verdict() == Verdict.FITS;
    }

    private static Trial atMaximum(LongFunction<Trial> withExecutors, int max, @Nullable Long most) {
        if (max != ExecutorCounts.UNBOUNDED) {
            return withExecutors.apply(max);
        }
        Trial first = withExecutors.apply(most == null ? 1 : most + 1);
        String reason =
                most == null ? first.reason() : "it sets no maximum, and no more than " + most + " executors fit";
        return new Trial(first.verdict(), reason, null, Amount.NONE, first.binding(), Amount.NONE, first.refusals());
    }

    /** More executors never make it fit, so doubling and then halving finds the most. */
    private static @Nullable Long mostExecutors(LongFunction<Trial> withExecutors) {
        LongPredicate fits = count -> withExecutors.apply(count).verdict() == Verdict.FITS;
        if (!fits.test(0) || fits.test(ExecutorCounts.UNBOUNDED)) {
            return null;
        }
        long low = 0;
        long high = 1;
        for (; fits.test(high); high *= 2) {
            low = high;
        }
        while (high - low > 1) {
            long middle = (low + high) / 2;
            if (fits.test(middle)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private Admitted asked(List<ManifestPlan> plans) {
        return plans.stream()
                .map(plan -> plans.size() > 1
                        ? plan.asked(defaults).as(plan.application().name())
                        : plan.asked(defaults))
                .reduce(Admitted.NOTHING, Admitted::plus);
    }

    /** The tightest first. */
    private List<Demand> demands(List<ManifestPlan> plans) {

        QuotaUse replaced = plans.stream().map(ManifestPlan::replaced).reduce(QuotaUse.NONE, QuotaUse::plus);
        var demands = new ArrayList<Demand>();
        new TreeMap<>(quotas).forEach((name, quota) -> {
            Amount needs =
                    plans.stream().map(plan -> plan.askedOf(quota, defaults)).reduce(Amount.NONE, Amount::plus);
            Amount replaces = replaced.heldIn(quota).plus(replaced.pendingIn(quota));
            for (Headroom room : Headroom.of(quota, use)) {
                if (needs.get(room.key()).signum() > 0) {
                    demands.add(new Demand(
                            name, room, room.drift(counted), needs.get(room.key()), replaces.get(room.key())));
                }
            }
        });
        demands.sort(Comparator.comparing((Demand demand) -> !demand.isShort()).thenComparingDouble(Demand::shareLeft));
        return demands;
    }

    private List<FitAnswer.Binding> alsoShort(List<ManifestPlan> plans, Trial trial) {
        var resources = new HashSet<String>();
        return trial.shortfall().size() < 2
                ? List.of()
                : demands(plans).stream()
                        .filter(demand ->
                                demand.isShort() && resources.add(demand.room().key()))
                        .skip(1)
                        .map(Demand::binding)
                        .toList();
    }

    /** Beside the manifests there may be Services, say, and an operator may make more. */
    private List<String> unjudged(List<ManifestPlan> plans) {
        Amount asked =
                asked(plans).use().shares().stream().map(QuotaUse.Share::held).reduce(Amount.NONE, Amount::plus);
        return quotas.values().stream()
                .flatMap(quota -> quota.hard().keySet().stream())
                .filter(key -> QuotaKeys.isEnforced(key)
                        && !QuotaKeys.isAboutPods(QuotaKeys.ofQuota(key))
                        && asked.get(key).signum() == 0)
                .filter(key ->
                        Kinds.countedBy(key).map(kind -> mayMake(plans, kind)).orElse(true))
                .distinct()
                .sorted()
                .toList();
    }

    private static boolean mayMake(List<ManifestPlan> plans, GroupKind kind) {
        return Kinds.has(kind, Trait.APPLICATION)
                && plans.stream()
                        .map(ManifestPlan::application)
                        .anyMatch(one ->
                                one.group().contains(".") && !one.groupKind().equals(kind));
    }

    List<FitAnswer.Sized> sizes(List<ManifestPlan> plans) {
        return plans.stream()
                .flatMap(plan -> Stream.concat(
                        plan.sets().stream()
                                .map(set -> new FitAnswer.Sized(
                                        plan.application(),
                                        set.name(),
                                        set.count(),
                                        defaults.pod(set.spec())
                                                .amount()
                                                .without(Amount.PODS)
                                                .capped())),
                        Stream.of(new FitAnswer.Sized(
                                        plan.application(),
                                        "claims",
                                        1,
                                        plan.beside().amount().capped()))
                                .filter(claims -> !claims.amount().isEmpty())))
                .toList();
    }

    private static List<ManifestPlan> replacing(List<ManifestPlan> plans, ManifestPlan one, ManifestPlan other) {
        return plans.stream().map(plan -> plan.equals(one) ? other : plan).toList();
    }
}
