package io.podledger.aggregate.admission;

import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.kueue.QueuedFacts;
import io.podledger.kinds.kueue.QueuedFacts.Stage;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.facts.KubeObject;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Kueue holds a namespace's applications for. */
public final class QueueWaits {
    private final AdmissionContext namespace;
    private final Map<AppRef, QueuedFacts> waiting = new HashMap<>();

    public QueueWaits(AdmissionContext namespace) {
        this.namespace = namespace;
        for (KubeObject one : namespace.all(KueueFamily.WORKLOAD)) {
            if (one.facts() instanceof QueuedFacts workload
                    && workload.stage() != Stage.ADMITTED
                    && workload.stage() != Stage.FINISHED) {
                waiting.putIfAbsent(KueueFamily.applicationOf(one), workload);
            }
        }
    }

    /** Null for one that is not queued. */
    public @Nullable String of(AppRef application) {
        QueuedFacts workload = waiting.get(application);
        if (workload != null && workload.stage() != Stage.PENDING) {
            return workload.stage() == Stage.RESERVED
                    ? "it has its quota, and waits for admission checks"
                    : "its Workload is not active";
        }
        KubeObject object =
                namespace.find(application.groupKind(), application.name()).orElse(null);
        String queue = workload != null
                ? workload.localQueue()
                : object == null
                        ? null
                        : object.meta().label(Definition.QUEUE_LABEL).orElse(null);
        if (queue == null || object == null || !Kinds.makesPods(object)) {
            return workload == null ? null : workload.reason();
        }
        return QueueCheck.of(namespace, object, queue)
                .map(found -> found.start() == FitAnswer.Start.NOW
                        ? "its queue has the quota, and Kueue has yet to admit it"
                        : found.reason().replaceFirst("^it would wait: ", ""))
                .orElse(null);
    }
}
