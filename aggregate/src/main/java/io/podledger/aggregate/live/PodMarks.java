package io.podledger.aggregate.live;

import io.podledger.aggregate.sync.Gap;
import io.podledger.kinds.spi.Holding;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodFacts;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Marks a pod's application when the pod gets a node, and when it is disrupted. */
final class PodMarks {
    private PodMarks() {}

    /** The row has the pod's new holding, and still its last facts if it is known. */
    static void note(
            Namespaces namespaces, ObjectRow row, boolean known, @Nullable Holding was, KubeObject object, Gap gap) {
        Holding is = row.holding;
        if (is == null || !(object.facts() instanceof PodFacts pod)) {
            return;
        }
        if (is.placed() && (was == null || !was.placed())) {
            // A wait is between two of Kubernetes' own times, which are of one clock. A pod that is made on its node
            // has no wait of its own.
            Instant stated = pod.scheduledAt() == null ? pod.startTime() : pod.scheduledAt();
            Instant at = stated != null
                    ? stated
                    : was == null
                            ? object.meta().creationTimestamp()
                            : gap.blind() == null ? namespaces.cluster.now() : null;
            namespaces.changesTo(row.namespace()).mark(is.application(), marks -> marks.placed(at));
        }
        Cause disruption = pod.disruptionOf(object.meta());
        if (disruption != null
                && !(known
                        && row.object().facts() instanceof PodFacts last
                        && last.disruptionOf(row.object().meta()) != null)) {
            namespaces.changesTo(row.namespace()).mark(is.application(), marks -> marks.disrupted(disruption.reason()));
        }
    }
}
