/** JobSets, and Kubeflow's TrainJobs, which are made into them. */
@NullMarked
package io.podledger.model.internal.kind.jobset;

import org.jspecify.annotations.NullMarked;
