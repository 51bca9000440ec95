/** Volcano. */
@NullMarked
package io.podledger.kinds.volcano;

import org.jspecify.annotations.NullMarked;
