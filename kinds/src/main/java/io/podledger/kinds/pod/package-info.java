/** Pods. */
@NullMarked
package io.podledger.kinds.pod;

import org.jspecify.annotations.NullMarked;
