/** A past instant, changes, and charts. */
@NullMarked
package io.podledger.aggregate.query.past;

import org.jspecify.annotations.NullMarked;
