/** Quantities, amounts of resources, and the five figures. */
@NullMarked
package io.podledger.model.amount;

import org.jspecify.annotations.NullMarked;
