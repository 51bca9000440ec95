/** What is made of a recommendation for those who act on it. */
@NullMarked
package io.podledger.model.internal.advice;

import org.jspecify.annotations.NullMarked;
