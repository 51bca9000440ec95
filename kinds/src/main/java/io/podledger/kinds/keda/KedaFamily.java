package io.podledger.kinds.keda;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.util.List;

/** A ScaledJob makes a Job for each piece of work, so it is a schedule. */
public final class KedaFamily implements KindFamily {
    private static final long USUAL_MOST = 100;

    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(BatchKinds.schedule(
                        GroupKind.parse("ScaledJob.keda.sh"), "v1alpha1", "scaledjobs", GroupKind.JOB, KedaFamily::read)
                .with(Trait.DECLARABLE));
    }

    private static BatchFacts read(Field scaledJob) {
        boolean paused = scaledJob
                .at("/metadata/annotations")
                .get("autoscaling.keda.sh/paused")
                .text("")
                .equalsIgnoreCase("true");
        return BatchFacts.of(scaledJob.get("spec"), KedaFamily::pods, paused, BatchStatus.of("Scheduled", null, null));
    }

    /** Those of one Job, or of as many as it keeps running with no work. */
    private static BatchPods pods(Field spec) {
        Field job = spec.get("jobTargetRef").require();
        long most = spec.get("maxReplicaCount").count(USUAL_MOST);
        long jobs = Math.max(1, Math.min(most, spec.get("minReplicaCount").count(0)));
        long each =
                Math.min(job.get("parallelism").count(1), job.get("completions").count(Integer.MAX_VALUE));
        return BatchPods.of(List.of(BatchPods.Group.of("pod", job.get("template"), jobs * each)))
                .leavingOut(most > jobs, "the Jobs that KEDA adds, up to " + most);
    }
}
