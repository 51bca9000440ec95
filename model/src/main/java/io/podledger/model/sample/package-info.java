/** The records of the {@code samples} topic. */
@NullMarked
package io.podledger.model.sample;

import org.jspecify.annotations.NullMarked;
