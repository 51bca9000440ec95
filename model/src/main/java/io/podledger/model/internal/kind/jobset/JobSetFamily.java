package io.podledger.model.internal.kind.jobset;

import io.podledger.model.GroupKind;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.batch.BatchKinds;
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
                        .drawingOn(TrainJobReader.RUNTIMES, TrainJobReader::namesRuntime));
    }
}
