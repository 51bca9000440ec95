/** Writes recommendations to VPAs. No other code writes to a cluster. */
@NullMarked
package io.podledger.writeback;

import org.jspecify.annotations.NullMarked;
