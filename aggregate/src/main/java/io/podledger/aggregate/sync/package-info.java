/** Fencing, lists, watches, the clock, and blind time. */
@NullMarked
package io.podledger.aggregate.sync;

import org.jspecify.annotations.NullMarked;
