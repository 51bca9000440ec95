/** Both Spark operators, and Spark's own sizing. */
@NullMarked
package io.podledger.kinds.spark;

import org.jspecify.annotations.NullMarked;
