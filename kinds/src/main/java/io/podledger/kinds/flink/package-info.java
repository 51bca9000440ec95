/** Flink's operator. */
@NullMarked
package io.podledger.kinds.flink;

import org.jspecify.annotations.NullMarked;
