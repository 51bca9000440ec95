/** HPAs and VPAs, and the workloads that they point at. */
@NullMarked
package io.podledger.kinds.autoscaler;

import org.jspecify.annotations.NullMarked;
