package io.podledger.model.internal.kind.volcano;

import io.podledger.model.GroupKind;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.batch.BatchKinds;
import java.util.List;

public final class VolcanoFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                BatchKinds.job(GroupKind.parse("Job.batch.volcano.sh"), "v1alpha1", "jobs", VolcanoReader::read));
    }
}
