package io.podledger.model.internal.kind.workload;

import io.podledger.model.facts.WorkloadFacts;
import io.podledger.model.internal.read.Field;
import io.podledger.model.internal.read.PodSpecReader;
import io.podledger.model.internal.read.SelectorReader;

/** Reads the kinds of the {@code apps} group. */
final class WorkloadReader {
    private WorkloadReader() {}

    static WorkloadFacts replicated(Field workload) {
        return workload(
                workload.get("spec"), workload.get("spec").get("replicas").count(1));
    }

    static WorkloadFacts daemonSet(Field daemonSet) {
        return workload(
                daemonSet.get("spec"),
                daemonSet.get("status").get("desiredNumberScheduled").count(0));
    }

    private static WorkloadFacts workload(Field spec, long replicas) {
        return new WorkloadFacts(
                replicas,
                SelectorReader.labels(spec.get("selector")),
                PodSpecReader.read(spec.get("template").get("spec")));
    }
}
