/** The records that the ledger stores. */
@NullMarked
package io.podledger.aggregate.store.entry;

import org.jspecify.annotations.NullMarked;
