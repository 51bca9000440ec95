/** The pure fold: an event goes in, and state changes and output records come out. It has no clock and no I/O. */
@NullMarked
package io.podledger.aggregate.ledger;

import org.jspecify.annotations.NullMarked;
