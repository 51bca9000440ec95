/** Kubeflow's training operators. */
@NullMarked
package io.podledger.kinds.training;

import org.jspecify.annotations.NullMarked;
