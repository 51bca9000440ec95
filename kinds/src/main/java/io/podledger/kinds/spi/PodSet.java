package io.podledger.kinds.spi;

import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.PodClass;
import java.util.LinkedHashMap;
import java.util.List;

/** So many pods of one template. */
public record PodSet(String name, PodSpec spec, long count) {
    /** For a kind with only one template. Throws ProblemException if that would make no pod. */
    public static PodSet ofPods(PodSpec spec, long count) {
        if (spec.containers().isEmpty()) {
            throw new ProblemException("", "its pod template has no containers");
        }
        return new PodSet("pod", spec, count);
    }

    public static Amount totalOf(List<PodSet> sets) {
        return sets.stream().map(set -> set.amount().times(set.count)).reduce(Amount.NONE, Amount::plus);
    }

    /** Of one pod. */
    public Amount amount() {
        return PodCharge.of(spec).amount();
    }

    public static Declared declaredBy(List<PodSet> sets) {
        var byClass = new LinkedHashMap<PodClass, Amount>();
        sets.stream()
                .filter(set -> set.count > 0)
                .forEach(set ->
                        byClass.merge(PodClass.of(set.spec, null), set.amount().times(set.count), Amount::plus));
        return Declared.ofParts(byClass.entrySet().stream()
                .map(part -> new Declared.Part(part.getKey(), part.getValue()))
                .toList());
    }
}
