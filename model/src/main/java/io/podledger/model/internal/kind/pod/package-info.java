/** Pods. */
@NullMarked
package io.podledger.model.internal.kind.pod;

import org.jspecify.annotations.NullMarked;
