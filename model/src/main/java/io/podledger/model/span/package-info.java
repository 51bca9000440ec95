/** The records of the topic of spans. */
@NullMarked
package io.podledger.model.span;

import org.jspecify.annotations.NullMarked;
