/** The ledger's state: typed entries under ordered keys. */
@NullMarked
package io.podledger.aggregate.store;

import org.jspecify.annotations.NullMarked;
