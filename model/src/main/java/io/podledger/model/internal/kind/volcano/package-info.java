/** Volcano's Job. */
@NullMarked
package io.podledger.model.internal.kind.volcano;

import org.jspecify.annotations.NullMarked;
