package io.podledger.kinds.flink;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
import java.util.List;

public final class FlinkFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(BatchKinds.job(
                GroupKind.parse("FlinkDeployment.flink.apache.org"), "v1beta1", "flinkdeployments", FlinkReader::read));
    }
}
