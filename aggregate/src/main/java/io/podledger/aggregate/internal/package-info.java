/** The engine, which folds a partition's events into its books. It has no clock and no I/O. */
@NullMarked
package io.podledger.aggregate.internal;

import org.jspecify.annotations.NullMarked;
