package io.podledger.kinds.volcano;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
import java.util.List;

public final class VolcanoFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                BatchKinds.job(GroupKind.parse("Job.batch.volcano.sh"), "v1alpha1", "jobs", VolcanoReader::read));
    }
}
