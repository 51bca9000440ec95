package io.podledger.kinds.training;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
import java.util.List;

public final class TrainingFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                BatchKinds.job(
                        GroupKind.parse("PyTorchJob.kubeflow.org"),
                        "v1",
                        "pytorchjobs",
                        job -> TrainingReader.read(job, "pytorchReplicaSpecs")),
                BatchKinds.job(
                        GroupKind.parse("TFJob.kubeflow.org"),
                        "v1",
                        "tfjobs",
                        job -> TrainingReader.read(job, "tfReplicaSpecs")),
                BatchKinds.job(
                        GroupKind.parse("XGBoostJob.kubeflow.org"),
                        "v1",
                        "xgboostjobs",
                        job -> TrainingReader.read(job, "xgbReplicaSpecs")),
                BatchKinds.job(
                                GroupKind.parse("MPIJob.kubeflow.org"),
                                "v2beta1",
                                "mpijobs",
                                job -> TrainingReader.read(job, "mpiReplicaSpecs"))
                        .alsoIn("v1"));
    }
}
