/** Measured use and recommendations, in the samples store. */
@NullMarked
package io.podledger.aggregate.advice;

import org.jspecify.annotations.NullMarked;
