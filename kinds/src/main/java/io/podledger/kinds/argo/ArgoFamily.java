package io.podledger.kinds.argo;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.util.List;

public final class ArgoFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        GroupKind workflow = GroupKind.parse("Workflow.argoproj.io");
        return List.of(
                BatchKinds.job(workflow, "v1alpha1", "workflows", ArgoReader::workflow)
                        .with(Trait.SIZED_BY_CHILDREN),
                BatchKinds.schedule(
                        GroupKind.parse("CronWorkflow.argoproj.io"),
                        "v1alpha1",
                        "cronworkflows",
                        workflow,
                        ArgoReader::schedule));
    }
}
