/** What teams have spent of their budgets. */
@NullMarked
package io.podledger.history.budget;

import org.jspecify.annotations.NullMarked;
