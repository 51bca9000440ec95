/** The jobs of Kubeflow's training operator and MPI operator. */
@NullMarked
package io.podledger.model.internal.kind.training;

import org.jspecify.annotations.NullMarked;
