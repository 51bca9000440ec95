package io.podledger.model.internal.kind.pod;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.PodSet;
import io.podledger.model.internal.kind.Submission;
import io.podledger.model.internal.kind.Trait;
import java.util.List;

public final class PodFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(KindSpec.of(GroupKind.POD, "v1", "pods", PodFacts.class, PodReader::read)
                .meaning(PodRules::meaning)
                .detailed(PodDetails::of)
                .dated(PodRules::timeline)
                .with(Trait.HOLDS)
                .with(Trait.ESSENTIAL)
                .submitting(pod -> Submission.adding(List.of(PodSet.ofPods(pod.spec(), 1)))));
    }
}
