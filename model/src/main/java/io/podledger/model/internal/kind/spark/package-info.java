/** Spark, under Kubeflow's operator and under Apache's. */
@NullMarked
package io.podledger.model.internal.kind.spark;

import org.jspecify.annotations.NullMarked;
