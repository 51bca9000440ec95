/** KEDA's ScaledJobs. */
@NullMarked
package io.podledger.kinds.keda;

import org.jspecify.annotations.NullMarked;
