package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNull;

import io.podledger.model.AppRef;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.Headroom;
import io.podledger.model.quota.QuotaUse;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

public final class Holders {
    private static final int SHOWN = 5;

    private Holders() {}

    /** With those of the resource that binds. */
    public static FitAnswer addedTo(
            FitAnswer answer, Map<String, QuotaFacts> quotas, Supplier<Map<AppRef, QuotaUse>> applications) {
        FitAnswer.Binding binding = answer.trial().binding();
        return binding == null
                ? answer
                : answer.withHolders(
                        of(requireNonNull(quotas.get(binding.quota())), binding.resource(), applications.get()));
    }

    /** Those that have committed most of a resource, within a quota. */
    public static List<FitAnswer.Holder> of(QuotaFacts quota, String resource, Map<AppRef, QuotaUse> applications) {
        return applications.entrySet().stream()
                .map(use -> new FitAnswer.Holder(
                        use.getKey(),
                        Headroom.whole(
                                use.getValue()
                                        .heldIn(quota)
                                        .plus(use.getValue().pendingIn(quota))
                                        .get(resource),
                                RoundingMode.CEILING)))
                .filter(holder -> holder.committed().signum() > 0)
                .sorted(Comparator.comparing(FitAnswer.Holder::committed)
                        .reversed()
                        .thenComparing(holder -> holder.application().toString()))
                .limit(SHOWN)
                .toList();
    }
}
