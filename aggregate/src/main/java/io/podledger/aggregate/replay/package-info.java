/** Recomputes the books from the log, with nothing running. */
@NullMarked
package io.podledger.aggregate.replay;

import org.jspecify.annotations.NullMarked;
