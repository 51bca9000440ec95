/** Keeps track of which budgets are spent. */
@NullMarked
package io.podledger.api.budget;

import org.jspecify.annotations.NullMarked;
