package io.podledger.kinds.quota;

import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.QuotaFacts;
import java.util.List;

public final class QuotaFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(GroupKind.QUOTA, "v1", "resourcequotas", QuotaFacts.class, QuotaReader::quota)
                        .contributing((meta, quota) -> Contribution.limiting(quota))
                        .applying((live, manifest) -> new QuotaFacts(manifest.hard(), live.used(), manifest.scopes()))
                        .counting("resourcequotas"::equals),
                KindSpec.of(
                        GroupKind.LIMIT_RANGE, "v1", "limitranges", LimitRangeFacts.class, QuotaReader::limitRange));
    }
}
