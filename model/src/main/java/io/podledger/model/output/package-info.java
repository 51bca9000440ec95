/** What the ledger writes. */
@NullMarked
package io.podledger.model.output;

import org.jspecify.annotations.NullMarked;
