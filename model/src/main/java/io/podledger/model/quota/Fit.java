package io.podledger.model.quota;

import static java.util.Objects.requireNonNull;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.quota.FitAnswer.Trial;
import io.podledger.model.quota.FitAnswer.Verdict;
import io.podledger.model.rules.PodCharge;
import io.podledger.model.rules.QuotaKeys;
import io.podledger.model.rules.SparkSize;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Decides whether a candidate's pods would be admitted to a namespace. */
public final class Fit {
    private static final int HOLDERS_SHOWN = 5;
    private static final long THOUSANDTHS = 1000;
    private static final List<String> NOT_CONSIDERED = List.of(
            "whether any node has room",
            "admission webhooks, and sidecars that they inject",
            "a default PriorityClass, and a RuntimeClass's overhead",
            "quota on services, config maps and volume claims that it would create");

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

    private final Candidate candidate;
    private final Namespace namespace;
    private final QuotaUse total;

    private Fit(Candidate candidate, Namespace namespace) {
        this.candidate = candidate;
        this.namespace = namespace;
        this.total = namespace.applications.values().stream().reduce(QuotaUse.NONE, QuotaUse::plus);
    }

    public static FitAnswer of(Candidate candidate, Namespace namespace) {
        return new Fit(candidate, namespace).answer();
    }

    private FitAnswer answer() {
        SparkSize.Executors executors = candidate.executors();
        Trial trial = trial(candidate.groups());
        Long most = executors == null ? null : mostExecutors();
        Trial atMax = executors != null && executors.dynamic() ? atMaximum(executors.max(), most) : null;
        return new FitAnswer(trial, most, atMax, holders(trial.binding()), notConsidered());
    }

    private Trial atMaximum(int max, @Nullable Long most) {
        if (max != SparkSize.Executors.UNBOUNDED) {
            return trial(candidate.withExecutors(max));
        }
        Trial first = trial(candidate.withExecutors(most == null ? 1 : most + 1));
        String reason =
                most == null ? first.reason() : "it sets no maximum, and no more than " + most + " executors fit";
        return new Trial(first.verdict(), reason, null, Amount.NONE, first.binding(), Amount.NONE, first.refusals());
    }

    /** More executors never make it fit, so a bisection finds the most. */
    private @Nullable Long mostExecutors() {
        LongPredicate fits = count -> trial(candidate.withExecutors(count)).verdict() == Verdict.FITS;
        long low = 0;
        long high = SparkSize.Executors.UNBOUNDED;
        if (!fits.test(low) || fits.test(high)) {
            return null;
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

    private Trial trial(List<Candidate.Group> groups) {
        var refusals = new ArrayList<String>();
        Amount needs = Amount.NONE;
        QuotaUse asked = QuotaUse.NONE;
        for (Candidate.Group group : groups) {
            if (group.count() > 0) {
                PodSpec pod = namespace.admission.defaulted(group.spec());
                namespace
                        .admission
                        .refusals(pod, namespace.quotas)
                        .forEach(why -> refusals.add(groups.size() > 1 ? group.role() + ": " + why : why));
                PodCharge charge = PodCharge.asStored(pod);
                needs = needs.plus(charge.amount().times(group.count()));
                asked = asked.plus(QuotaUse.ofStoredPod(
                                PodClass.of(pod, null), charge.amount(), QuotaKeys.roundedUp(charge.total()))
                        .times(group.count()));
            }
        }
        List<Demand> demands = demands(asked);
        Demand binding = demands.stream()
                .min(Comparator.comparing((Demand demand) -> !demand.isShort()).thenComparingDouble(Demand::shareLeft))
                .orElse(null);
        Amount shortfall = demands.stream()
                .map(demand ->
                        Amount.of(Map.of(demand.room().key(), demand.binding().shortfall())))
                .reduce(Amount.NONE, Amount::max);
        String reason = binding == null ? "no quota applies to it" : binding.describe();
        return new Trial(
                refusals.isEmpty() && shortfall.isEmpty() ? Verdict.FITS : Verdict.DOES_NOT_FIT,
                refusals.isEmpty() ? reason : refusals.get(0),
                candidate.executors() == null ? null : groups.get(1).count(),
                needs.capped(),
                binding == null ? null : binding.binding(),
                shortfall,
                refusals);
    }

    private List<Demand> demands(QuotaUse asked) {
        var demands = new ArrayList<Demand>();
        new TreeMap<>(namespace.quotas).forEach((name, quota) -> {
            boolean countsObject = !namespace.exists
                    && quota.scopes().isEmpty()
                    && !candidate.objectKey().equals(QuotaUse.STORED_PODS);
            Amount needs = asked.heldIn(quota).plus(Amount.of(candidate.objectKey(), countsObject ? THOUSANDTHS : 0));
            Amount replaces = namespace.replaced.heldIn(quota).plus(namespace.replaced.pendingIn(quota));
            for (Headroom room : Headroom.of(quota, total)) {
                if (needs.get(room.key()).signum() > 0) {
                    demands.add(new Demand(name, room, needs.get(room.key()), replaces.get(room.key())));
                }
            }
        });
        return demands;
    }

    private List<FitAnswer.Holder> holders(FitAnswer.@Nullable Binding binding) {
        if (binding == null) {
            return List.of();
        }
        QuotaFacts quota = requireNonNull(namespace.quotas.get(binding.quota()));
        return namespace.applications.entrySet().stream()
                .map(application -> {
                    Amount committed = application
                            .getValue()
                            .heldIn(quota)
                            .plus(application.getValue().pendingIn(quota));
                    return new FitAnswer.Holder(
                            application.getKey(),
                            Headroom.whole(committed.get(binding.resource()), RoundingMode.CEILING));
                })
                .filter(holder -> holder.committed().signum() > 0)
                .sorted(Comparator.comparing(FitAnswer.Holder::committed)
                        .reversed()
                        .thenComparing(holder -> holder.application().toString()))
                .limit(HOLDERS_SHOWN)
                .toList();
    }

    private List<String> notConsidered() {
        var notes = new ArrayList<>(NOT_CONSIDERED);
        Kinds.submitterOf(candidate.object())
                .ifPresent(kind ->
                        notes.addAll(0, kind.submissionOf(candidate.object()).leftOut()));
        if (candidate.executors() != null) {
            notes.add("spark-defaults.conf, pod template files and stage-level resource profiles");
        } else if (namespace.exists && candidate.object().kind().equals(GroupKind.DEPLOYMENT)) {
            notes.add("the extra pods of a rolling update");
        }
        if (namespace.admission.hasConflictingDefaults()) {
            notes.add(
                    "that the LimitRanges' defaults disagree: Kubernetes may take either, and this took the first by name");
        }
        return notes;
    }
}
