/** How each cluster's books stand. */
@NullMarked
package io.podledger.aggregate.query.status;

import org.jspecify.annotations.NullMarked;
