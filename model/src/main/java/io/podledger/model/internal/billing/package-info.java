/** Teams and prices, which are applied when a question is asked, and are never stored. */
@NullMarked
package io.podledger.model.internal.billing;

import org.jspecify.annotations.NullMarked;
