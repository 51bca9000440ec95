package io.podledger.kinds.manifest;

import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Refuses a manifest that would be sized on defaults because of a slip. */
public final class StrictValidation {
    private static final int MOST_TOLD = 3;

    private StrictValidation() {}

    /** The slips, and what would have been assumed. */
    public static Optional<String> objectionTo(Manifests.Entry entry) {
        List<String> slips = entry.slips();
        if (slips.isEmpty()) {
            return Optional.empty();
        }
        KubeObject object = entry.object();
        String assumed = "";
        try {
            Submission submission = Kinds.submitterOf(object)
                    .map(kind -> kind.submissionOf(object))
                    .orElse(Submission.of());
            if (submission.unknown() != null) {
                return Optional.empty();
            }
            assumed = submission.podSets().stream()
                    .map(StrictValidation::describe)
                    .collect(Collectors.joining(" and "));
        } catch (ProblemException invalid) {
            // The slips are the likely cause.
        }
        return Optional.of(slips.stream().limit(MOST_TOLD).collect(Collectors.joining("; "))
                + (slips.size() > MOST_TOLD ? "; and " + (slips.size() - MOST_TOLD) + " more" : "")
                + (assumed.isEmpty() ? "" : ". As it stands it is " + assumed)
                + ". With validate=false it is taken so");
    }

    private static String describe(PodSet set) {
        return set.count() + " x " + set.name() + " of "
                + Units.human(Amount.CPU, set.amount().get(Amount.CPU)) + " cpu, "
                + Units.human(Amount.MEMORY, set.amount().get(Amount.MEMORY));
    }
}
