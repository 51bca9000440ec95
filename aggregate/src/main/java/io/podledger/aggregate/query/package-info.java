/** Typed reads of the ledger's committed state. */
@NullMarked
package io.podledger.aggregate.query;

import org.jspecify.annotations.NullMarked;
