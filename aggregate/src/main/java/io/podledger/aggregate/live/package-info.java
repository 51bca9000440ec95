/** The objects, applications and trees of each namespace now, and the deltas that an event makes of them. */
@NullMarked
package io.podledger.aggregate.live;

import org.jspecify.annotations.NullMarked;
