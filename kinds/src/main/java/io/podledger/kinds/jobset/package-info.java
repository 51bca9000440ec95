/** JobSets, and Kubeflow's TrainJobs. */
@NullMarked
package io.podledger.kinds.jobset;

import org.jspecify.annotations.NullMarked;
