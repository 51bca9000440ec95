/** The books as they are stored, and as queries read them. The engine that writes them is in {@code internal}. */
@NullMarked
package io.podledger.aggregate.ledger;

import org.jspecify.annotations.NullMarked;
