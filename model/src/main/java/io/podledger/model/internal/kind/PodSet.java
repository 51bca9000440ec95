package io.podledger.model.internal.kind;

import io.podledger.model.ProblemException;
import io.podledger.model.facts.PodSpec;

/** So many pods of one template. */
public record PodSet(String name, PodSpec spec, long count) {
    /** For a kind with only one template. Throws ProblemException if that would make no pod. */
    public static PodSet ofPods(PodSpec spec, long count) {
        if (spec.containers().isEmpty()) {
            throw new ProblemException("", "its pod template has no containers");
        }
        return new PodSet("pod", spec, count);
    }
}
