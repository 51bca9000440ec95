/** Horizontal and vertical pod autoscalers. */
@NullMarked
package io.podledger.model.internal.kind.autoscaler;

import org.jspecify.annotations.NullMarked;
