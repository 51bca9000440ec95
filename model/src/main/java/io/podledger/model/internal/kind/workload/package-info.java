/** Deployments, StatefulSets and DaemonSets. */
@NullMarked
package io.podledger.model.internal.kind.workload;

import org.jspecify.annotations.NullMarked;
