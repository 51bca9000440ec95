/** Autoscalers and recommendations. */
@NullMarked
package io.podledger.aggregate.query.advice;

import org.jspecify.annotations.NullMarked;
