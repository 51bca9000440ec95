/** Completions, and what they cost. */
@NullMarked
package io.podledger.aggregate.query.runs;

import org.jspecify.annotations.NullMarked;
