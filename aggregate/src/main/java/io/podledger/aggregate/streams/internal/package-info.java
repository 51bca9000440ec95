/** Writes what callers ask to the log. */
@NullMarked
package io.podledger.aggregate.streams.internal;

import org.jspecify.annotations.NullMarked;
