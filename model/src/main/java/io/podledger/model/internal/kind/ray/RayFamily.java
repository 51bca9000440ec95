package io.podledger.model.internal.kind.ray;

import io.podledger.model.GroupKind;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.batch.BatchKinds;
import java.util.List;

public final class RayFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                BatchKinds.cluster(GroupKind.parse("RayCluster.ray.io"), "v1", "rayclusters", RayReader::cluster)
                        .alsoIn("v1alpha1"),
                BatchKinds.job(GroupKind.parse("RayJob.ray.io"), "v1", "rayjobs", RayReader::job)
                        .alsoIn("v1alpha1"),
                BatchKinds.job(GroupKind.parse("RayService.ray.io"), "v1", "rayservices", RayReader::service)
                        .alsoIn("v1alpha1"));
    }
}
