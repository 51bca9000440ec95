/** Turns deltas into spans, revises them as late news comes, and lets go of those that are final. */
@NullMarked
package io.podledger.aggregate.spans;

import org.jspecify.annotations.NullMarked;
