/** A partition's store, all its keys, and what waits for the next commit. */
@NullMarked
package io.podledger.aggregate.store;

import org.jspecify.annotations.NullMarked;
