package io.podledger.kinds.jobset;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.util.List;

public final class JobSetFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                BatchKinds.job(GroupKind.parse("JobSet.jobset.x-k8s.io"), "v1alpha2", "jobsets", JobSetReader::read),
                BatchKinds.job(
                                GroupKind.parse("TrainJob.trainer.kubeflow.org"),
                                "v1alpha1",
                                "trainjobs",
                                TrainJobReader::read)
                        .drawingOn(TrainJobReader.RUNTIMES, TrainJobReader::namesRuntime)
                        .with(Trait.SIZED_BY_CHILDREN));
    }
}
