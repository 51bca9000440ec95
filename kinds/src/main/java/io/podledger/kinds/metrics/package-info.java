/** Reads what the metrics API says of a pod. */
@NullMarked
package io.podledger.kinds.metrics;

import org.jspecify.annotations.NullMarked;
