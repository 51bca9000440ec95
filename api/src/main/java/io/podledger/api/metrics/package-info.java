/** Prometheus's exposition. */
@NullMarked
package io.podledger.api.metrics;

import org.jspecify.annotations.NullMarked;
