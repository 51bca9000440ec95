package io.podledger.model.internal.kind.autoscaler;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.HpaFacts;
import io.podledger.model.facts.VpaFacts;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import java.util.List;

public final class AutoscalerFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.HPA, "v2", "horizontalpodautoscalers", HpaFacts.class, AutoscalerReader::hpa),
                KindSpec.of(GroupKind.VPA, "v1", "verticalpodautoscalers", VpaFacts.class, AutoscalerReader::vpa));
    }
}
