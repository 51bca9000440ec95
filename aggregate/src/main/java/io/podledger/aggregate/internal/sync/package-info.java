/** Which objects exist, and when that was not known: epochs, markers, sweeps, blind intervals and the clock. */
@NullMarked
package io.podledger.aggregate.internal.sync;

import org.jspecify.annotations.NullMarked;
