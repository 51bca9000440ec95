/** The engine: it takes each event through the other packages, and lists the projections. */
@NullMarked
package io.podledger.aggregate;

import org.jspecify.annotations.NullMarked;
