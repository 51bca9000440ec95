package io.podledger.kinds.ray;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.model.GroupKind;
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
