package io.podledger.model.internal.kind.quota;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.LimitRangeFacts;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Meaning;
import java.util.List;

public final class QuotaFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.QUOTA, "v1", "resourcequotas", QuotaFacts.class, QuotaReader::quota)
                        .meaning((meta, quota) -> Meaning.limiting(quota))
                        .counting("resourcequotas"::equals),
                KindSpec.of(
                        GroupKind.LIMIT_RANGE, "v1", "limitranges", LimitRangeFacts.class, QuotaReader::limitRange));
    }
}
