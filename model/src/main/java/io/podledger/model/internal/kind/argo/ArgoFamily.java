package io.podledger.model.internal.kind.argo;

import io.podledger.model.GroupKind;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.batch.BatchKinds;
import java.util.List;

public final class ArgoFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        GroupKind workflow = GroupKind.parse("Workflow.argoproj.io");
        return List.of(
                BatchKinds.job(workflow, "v1alpha1", "workflows", ArgoReader::workflow),
                BatchKinds.schedule(
                        GroupKind.parse("CronWorkflow.argoproj.io"),
                        "v1alpha1",
                        "cronworkflows",
                        workflow,
                        ArgoReader::schedule));
    }
}
