package io.podledger.model.internal.kind.flink;

import io.podledger.model.GroupKind;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.batch.BatchKinds;
import java.util.List;

public final class FlinkFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(BatchKinds.job(
                GroupKind.parse("FlinkDeployment.flink.apache.org"), "v1beta1", "flinkdeployments", FlinkReader::read));
    }
}
