package io.podledger.kinds.autoscaler;

import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
import java.util.List;

public final class AutoscalerFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.HPA, "v2", "horizontalpodautoscalers", HpaFacts.class, AutoscalerReader::hpa)
                        .alsoIn("v1", "v2beta2"),
                KindSpec.of(GroupKind.VPA, "v1", "verticalpodautoscalers", VpaFacts.class, AutoscalerReader::vpa));
    }
}
