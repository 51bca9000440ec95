/** The projections that add deltas up to a namespace's figures. */
@NullMarked
package io.podledger.aggregate.totals;

import org.jspecify.annotations.NullMarked;
