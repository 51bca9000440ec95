/** Deployments, StatefulSets and DaemonSets. */
@NullMarked
package io.podledger.kinds.workload;

import org.jspecify.annotations.NullMarked;
