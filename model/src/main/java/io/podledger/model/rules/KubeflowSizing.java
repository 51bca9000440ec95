package io.podledger.model.rules;

import io.podledger.model.facts.SparkSpec;
import io.podledger.model.internal.kind.spark.SparkFamily;

/** How Kubeflow's operator sizes an application. */
public final class KubeflowSizing {
    private KubeflowSizing() {}

    /**
     * Throws ProblemException if Spark would refuse the spec.
     *
     * @deprecated a front for the Spark family of kinds
     */
    @Deprecated
    public static SparkSize of(SparkSpec spec) {
        return SparkFamily.kubeflowSize(spec);
    }
}
