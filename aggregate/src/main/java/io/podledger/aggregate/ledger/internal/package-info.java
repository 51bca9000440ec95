/** Stored records that are no part of the Java API. */
@NullMarked
package io.podledger.aggregate.ledger.internal;

import org.jspecify.annotations.NullMarked;
