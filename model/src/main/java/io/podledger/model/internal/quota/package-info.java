/** How a quota stands, and what it refuses. */
@NullMarked
package io.podledger.model.internal.quota;

import org.jspecify.annotations.NullMarked;
