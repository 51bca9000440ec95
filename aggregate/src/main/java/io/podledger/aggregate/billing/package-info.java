/** Prices, teams and money. */
@NullMarked
package io.podledger.aggregate.billing;

import org.jspecify.annotations.NullMarked;
