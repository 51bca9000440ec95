/** BlueKing BCS. */
@NullMarked
package io.podledger.kinds.bcs;

import org.jspecify.annotations.NullMarked;
